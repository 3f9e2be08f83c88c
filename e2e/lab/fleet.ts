import { randomUUID } from "node:crypto";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { execa, type ResultPromise } from "execa";
import { z } from "zod";
import { freePort } from "@/e2e/support/free-port";
import { addCommit, createBareRepository } from "@/lib/demo/history";
import { list, until } from "./master";
import { BUILDERS, type BuilderKey } from "./story/types";

export const BUILDER_KEYS = Object.keys(BUILDERS) as BuilderKey[];
export const USER = "sheriff";
const CONFIGURATION = path.join(import.meta.dirname, "buildbot");
const SANITIZER_SCRIPT = "buildbot_asan_ubsan.sh";

/** A Buildbot master with one worker for each builder. */
export interface Fleet {
  url: string;
  password: string;
  /** A worker's TMPDIR. Files there steer its builds. */
  tempOf: (key: BuilderKey) => string;
  start: () => Promise<void>;
  startWorker: (key: BuilderKey) => void;
  killWorker: (key: BuilderKey) => Promise<void>;
  stop: () => Promise<void>;
}

async function publishScripts(repository: string): Promise<void> {
  await createBareRepository(repository);
  await addCommit(repository, "main", undefined, {
    author: "author-1 <author-1@example.com>",
    time: Math.floor(Date.now() / 1000),
    message: "Add the sanitizer bot's script\n",
    files: { [SANITIZER_SCRIPT]: await readFile(path.join(CONFIGURATION, SANITIZER_SCRIPT), "utf8") },
  });
}

/** `aborter` ends every wait, and is used when the master ends by itself. */
export async function createFleet(root: string, repository: string, aborter: AbortController): Promise<Fleet> {
  const [webPort, workerPort] = await Promise.all([freePort(), freePort()]);
  const [url, password] = [`http://127.0.0.1:${webPort}`, randomUUID()];
  const masterDir = path.join(root, "master");
  const workerDir = (key: BuilderKey): string => path.join(root, `${key}-worker`);
  const tempOf = (key: BuilderKey): string => path.join(workerDir(key), "tmp");
  const running = new Map<BuilderKey | "master", ResultPromise>();

  // Every step prints its whole environment into its log, so none of the user's may get there.
  const clean = (env: Record<string, string>) =>
    execa({ extendEnv: false, env: { PATH: "/usr/bin:/bin", HOME: root, LANG: "C.UTF-8", ...env } });
  const buildbot = clean({ PYTHONPATH: masterDir });

  async function startMaster(): Promise<void> {
    const scripts = path.join(root, "toy-zorg.git");
    const launcher = path.join(masterDir, "launcher.sh");
    await Promise.all([publishScripts(scripts), cp(CONFIGURATION, masterDir, { recursive: true })]);
    const settings = { webPort, workerPort, user: USER, password, repository, scripts, launcher, builders: BUILDERS };
    await writeFile(path.join(masterDir, "lab.json"), JSON.stringify(settings));
    await buildbot("buildbot", ["create-master", "--quiet", masterDir]);
    aborter.signal.throwIfAborted();
    const master = buildbot("buildbot", ["start", "--nodaemon", masterDir], { reject: false });
    running.set("master", master);
    void master.then(async () => {
      const log = await readFile(path.join(masterDir, "twistd.log"), "utf8").catch(() => "");
      aborter.abort(new Error(`The master ended:\n${log.slice(-2000)}`));
    });
    const isUp = async () => (await list(url, "schedulers").catch(() => [])).length > 0;
    await until("the master answers", isUp, aborter.signal);
  }

  async function createWorker(key: BuilderKey): Promise<void> {
    const address = `127.0.0.1:${workerPort}`;
    await clean({})("buildbot-worker", ["create-worker", workerDir(key), address, `${key}-worker`, password]);
    await mkdir(tempOf(key));
    await writeFile(path.join(workerDir(key), "info", "admin"), "owner <owner@example.com>\n");
    await writeFile(path.join(workerDir(key), "info", "host"), "Debian Linux, x86_64, clang 19\n");
  }

  function startWorker(key: BuilderKey): void {
    aborter.signal.throwIfAborted();
    const run = clean({ TMPDIR: tempOf(key) });
    running.set(key, run("buildbot-worker", ["start", "--nodaemon", workerDir(key)], { reject: false }));
  }

  async function end(name: BuilderKey | "master", signal: NodeJS.Signals): Promise<void> {
    running.get(name)?.kill(signal);
    await running.get(name);
  }

  return {
    url,
    password,
    tempOf,
    startWorker,
    killWorker: (key) => end(key, "SIGKILL"),
    async start() {
      await Promise.all([startMaster(), ...BUILDER_KEYS.map(createWorker)]);
      BUILDER_KEYS.forEach(startWorker);
      const isConnected = z.object({ connected_to: z.array(z.unknown()).nonempty() });
      const allConnected = async () =>
        (await list(url, "workers")).filter((worker) => isConnected.safeParse(worker).success).length ===
        BUILDER_KEYS.length;
      await until("the workers have connected", allConnected, aborter.signal);
    },
    async stop() {
      await Promise.all(BUILDER_KEYS.map((key) => end(key, "SIGTERM")));
      await end("master", "SIGTERM");
    },
  };
}
