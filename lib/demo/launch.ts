import path from "node:path";
import { execaNode } from "execa";
import { z } from "zod";
import { UserError } from "@/lib/errors";
import { packageRoot } from "@/lib/package";
import { runningServerAddress } from "@/lib/server/address-file";

export const demoFolderIn = (dataDir: string): string => path.join(dataDir, "demo");

let starting: Promise<string> | undefined;

async function start(folder: string): Promise<string> {
  const running = await runningServerAddress(folder);
  if (running) return running;
  const bin = path.join(packageRoot, "dist", "cli.js");
  const demo = execaNode(bin, ["demo", "--port", "0", "--data", folder], { ipc: true, nodeOptions: [], reject: false });
  const url = await demo.getOneMessage().catch(async () => {
    throw new UserError("unavailable", `The demo did not start. ${(await demo).stderr.slice(-1000)}`);
  });
  return z.url().parse(url);
}

/** Gives the address of the demo below `dataDir`. One started here ends with this process. */
export function launchDemo(dataDir: string): Promise<string> {
  return (starting ??= start(demoFolderIn(dataDir)).finally(() => (starting = undefined)));
}
