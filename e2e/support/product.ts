import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { execa, type Options } from "execa";
import { createApi, type Api } from "@/lib/api/client";
import { packageRoot } from "@/lib/package";

const BIN = path.join(packageRoot, "dist", "cli.js");
/** The settings of whoever runs the tests must not lead the product to their own data. */
const NEUTRAL = { DATABASE_URL: "", BOTSHERIFF_URL: "", BOTSHERIFF_DATA: "", BOTSHERIFF_TOKEN: "", PORT: undefined };

interface RunOptions extends Pick<Options, "cwd" | "env" | "input"> {
  /** An installed `botsheriff`, in place of this checkout's. It is run from outside the checkout. */
  bin?: string;
}

/** Runs the built `botsheriff`. A non-zero exit is a result, not an error. */
export function botsheriff(args: string[], { bin, ...options }: RunOptions = {}) {
  const [program, ...first] = bin ? [bin] : [process.execPath, BIN];
  return execa(program, [...first, ...args], {
    ...(bin && { cwd: tmpdir() }),
    ...options,
    env: { ...NEUTRAL, ...options.env },
    reject: false,
  });
}

export interface Product {
  url: string;
  dataDir: string;
  api: Api;
  /** All that it has written to standard output and error. */
  printed: () => string;
  exitCode: Promise<number | undefined>;
  /** Also removes the data folder, unless the caller chose it. */
  stop: (signal?: NodeJS.Signals) => Promise<void>;
}

export interface ProductOptions {
  dataDir?: string;
  env?: Record<string, string>;
  args?: string[];
  bin?: string;
}

/** Starts the built product on a free port, and waits until it says that it is ready. */
export async function startProduct(command: "serve" | "demo", options: ProductOptions = {}): Promise<Product> {
  const dataDir = options.dataDir ?? (await mkdtemp(path.join(tmpdir(), "botsheriff-product-")));
  const child = botsheriff([command, "--port", "0", "--data", dataDir, ...(options.args ?? [])], {
    env: options.env,
    bin: options.bin,
  });
  let printed = "";
  child.stderr.on("data", (part: Buffer) => (printed += part.toString()));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", (part: Buffer) => {
      const address = /ready at (http\S+)\s/.exec((printed += part.toString()))?.[1];
      if (address) resolve(address);
    });
    void child.then(({ stderr }) => reject(new Error(`botsheriff ${command} ended before it was ready:\n${stderr}`)));
  });
  return {
    url,
    dataDir,
    printed: () => printed,
    exitCode: child.then(({ exitCode }) => exitCode),
    api: createApi((route, init) => fetch(url + route, init)),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await child;
      if (!options.dataDir) await rm(dataDir, { recursive: true, force: true });
    },
  };
}
