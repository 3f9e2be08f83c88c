import { chmod, chown, mkdir, readdir, rm, statfs, writeFile } from "node:fs/promises";
import path from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { freePort } from "../support/free-port";
import { scratchFolder } from "./scenario";

const IS_ROOT = process.getuid?.() === 0;
const INSTALLATIONS = "/usr/lib/postgresql";

export interface Cluster {
  url: string;
  /** Also starts one that has stopped. */
  restart: (mode: "fast" | "immediate") => Promise<void>;
}

/** A PostgreSQL server of the test's own, from Debian's package. */
export async function startCluster(parent: string): Promise<Cluster> {
  const version = Math.max(...(await readdir(INSTALLATIONS)).map(Number));
  const folder = path.join(parent, "cluster");
  await chmod(parent, 0o755);
  await mkdir(folder);
  // PostgreSQL refuses to run as root.
  const idOf = async (flag: string): Promise<number> => Number((await execa("id", [flag, "postgres"])).stdout);
  const user = IS_ROOT ? { uid: await idOf("-u"), gid: await idOf("-g") } : undefined;
  if (user) await chown(folder, user.uid, user.gid);
  const tool = (name: string, ...args: string[]) =>
    execa(`${INSTALLATIONS}/${version}/bin/${name}`, ["-D", folder, ...args], { ...user, cwd: "/" });

  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
  const start = () => tool("pg_ctl", "-w", "-l", "/dev/null", "-o", settings, "start");
  const stop = (mode: string) => tool("pg_ctl", "-m", mode, "stop").catch(() => undefined);
  await tool("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync");
  await start();
  onTestFinished(async () => void (await stop("immediate")));
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    restart: async (mode) => void (await stop(mode).then(start)),
  };
}

export interface SmallDisk {
  folder: string;
  fill: () => Promise<void>;
  free: () => Promise<void>;
}

/** A file system that a test can fill. Mounting it needs root or sudo. */
export async function mountSmallDisk(): Promise<SmallDisk> {
  const asRoot = (program: string, ...args: string[]) =>
    IS_ROOT ? execa(program, args) : execa("sudo", ["-n", program, ...args]);
  const folder = await scratchFolder();
  await asRoot("mount", "-t", "tmpfs", "-o", `size=160m,uid=${process.getuid?.()}`, "tmpfs", folder);
  onTestFinished(async () => void (await asRoot("umount", "--lazy", folder)));
  const ballast = path.join(folder, "ballast");
  return {
    folder,
    async fill() {
      const { bavail, bsize } = await statfs(folder);
      await writeFile(ballast, Buffer.alloc(bavail * bsize)).catch(() => undefined);
    },
    free: () => rm(ballast),
  };
}
