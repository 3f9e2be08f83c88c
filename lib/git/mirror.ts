import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { uniq } from "es-toolkit";
import { UserError } from "@/lib/errors";
import { borrowObjects, checkoutRemote, checkoutTips, shallowEnds } from "./checkout";
import { folderFor } from "./folder";
import { checkBranchName, isUrl } from "./location";
import { checkRepository, isAncestor, resolveCommits } from "./revisions";
import { git, gitLines, type GitOptions } from "./run";

const FIRST_DEPTH = 501;
const LIST_TIMEOUT_MS = 60_000;

/** First-parent history, newest first. */
export interface Lineage {
  commits: { sha: string; time: Date }[];
  /** Older commits exist, but have not been fetched. */
  shallow: boolean;
}

/** Our bare repository for a URL or a checkout, for the length of one update. */
export class Mirror {
  readonly folder: string;
  /** Whether a remote has been asked, as it always is for a URL. */
  followsRemote = false;
  /** What went wrong without stopping the update. */
  readonly problems: string[] = [];
  private readonly heads = new Map<string, Map<string, string>>();

  constructor(
    dataDir: string,
    private readonly location: string,
    private readonly options: GitOptions = {},
  ) {
    this.folder = folderFor(dataDir, location);
  }

  /** A killed fetch leaves locks and half a pack. Only for a caller that knows no other fetch is running. */
  async clearLeftovers(): Promise<void> {
    for (const [place, recursive] of [
      ["", false],
      ["refs", true],
      ["objects/pack", false],
    ] as const) {
      const folder = path.join(this.folder, place);
      const names = existsSync(folder) ? await readdir(folder, { recursive }) : [];
      for (const name of names.filter((name) => name.endsWith(".lock") || name.startsWith("tmp_"))) {
        await rm(path.join(folder, name), { force: true });
      }
    }
  }

  /** Brings a branch up to date and gives its tip; null if there is no such branch. Bots have built `wanted`. */
  async update(branch: string, wanted: string[]): Promise<string | null> {
    checkBranchName(branch);
    return isUrl(this.location) ? this.fetchTip(this.location, branch) : this.followCheckout(branch, wanted);
  }

  async lineage(tip: string, limit: number): Promise<Lineage> {
    const args = ["rev-list", "--first-parent", "--timestamp", `--max-count=${limit}`, tip];
    const commits = (await gitLines(this.folder, args)).map((line) => {
      const [seconds, sha = ""] = line.split(" ");
      return { sha, time: new Date(Number(seconds) * 1000) };
    });
    const last = commits.at(-1)?.sha ?? "";
    // git may list a root commit as an end.
    const shallow =
      (await shallowEnds(this.folder)).includes(last) &&
      /^tree \w+\nparent /.test(await git(this.folder, ["cat-file", "commit", last]));
    // Without its parent, the last one's diff cannot be known.
    return { commits: shallow ? commits.slice(0, -1) : commits, shallow };
  }

  async deepen(branch: string, commits: number): Promise<void> {
    const remote = isUrl(this.location) ? this.location : (await checkoutRemote(this.location, branch))?.url;
    if (remote) await this.fetch(remote, branch, [`--deepen=${commits}`]).catch(this.tolerate);
  }

  private tolerate = (error: unknown): null => {
    if (!(error instanceof UserError)) throw error;
    this.problems.push(error.message);
    return null;
  };

  private async fetch(remote: string, branch: string, depth: string[]): Promise<void> {
    const flags = ["--progress", "--no-tags", "--no-recurse-submodules", "--update-shallow", ...depth];
    await git(
      this.folder,
      ["fetch", ...flags, "--", remote, `+refs/heads/${branch}:refs/heads/${branch}`],
      this.options,
    );
  }

  private async fetched(branch: string): Promise<string | null> {
    if (!existsSync(path.join(this.folder, "objects"))) return null;
    const [sha] = (await resolveCommits(this.folder, [`refs/heads/${branch}`])).values();
    return sha ?? null;
  }

  /** One request tells which of any number of branches have moved. */
  private async remoteHead(remote: string, branch: string): Promise<string | undefined> {
    if (!this.heads.has(remote)) {
      const options = { signal: this.options.signal, timeoutMs: LIST_TIMEOUT_MS };
      const lines = await gitLines(tmpdir(), ["ls-remote", "--heads", "--", remote], options);
      this.heads.set(remote, new Map(lines.map((line) => line.split("\t").reverse() as [string, string])));
    }
    return this.heads.get(remote)?.get(`refs/heads/${branch}`);
  }

  private async fetchTip(remote: string, branch: string): Promise<string | null> {
    this.followsRemote = true;
    const head = await this.remoteHead(remote, branch);
    const before = await this.fetched(branch);
    if (!head || head === before) return head ?? null;
    const isFirst = !before && isUrl(this.location);
    if (isFirst) {
      await mkdir(this.folder, { recursive: true });
      await git(this.folder, [
        "init",
        "--bare",
        "--template=",
        `--object-format=${head.length > 40 ? "sha256" : "sha1"}`,
      ]);
    }
    await this.fetch(remote, branch, isFirst ? [`--depth=${FIRST_DEPTH}`] : []);
    return this.fetched(branch);
  }

  /** Those of `wanted` that are not in the history of `tip`. */
  private async lacking(tip: string | null, wanted: string[]): Promise<string[]> {
    const present = await resolveCommits(this.folder, tip ? wanted : []);
    const input = `${[...uniq([...present.values()]), `^${tip}`].join("\n")}\n`;
    const outside = new Set(present.size > 0 ? await gitLines(this.folder, ["rev-list", "--stdin"], { input }) : []);
    return wanted.filter((revision) => !present.has(revision) || outside.has(present.get(revision) ?? ""));
  }

  private async followCheckout(branch: string, wanted: string[]): Promise<string | null> {
    await checkRepository(this.location);
    await borrowObjects(this.location, this.folder, { bare: true });
    const { remote, published, local } = await checkoutTips(this.location, branch);
    let tip = published ?? local;
    let lacking = await this.lacking(tip, wanted);
    // Unpushed commits count only where the bots build them.
    if (local && local !== tip && lacking.length > 0) {
      const lackingLocally = await this.lacking(local, wanted);
      if (lackingLocally.length < lacking.length) [tip, lacking] = [local, lackingLocally];
    }
    const ours = await this.fetched(branch);
    if (!remote || (!ours && lacking.length === 0)) return tip;

    // The checkout is, or once was, behind the bots: the newer commits come from its remote, into our repository.
    const newer = (await this.fetchTip(remote.url, branch).catch(this.tolerate)) ?? ours;
    if (!newer || !tip) return newer ?? tip;
    if ((await this.lacking(newer, wanted)).length > lacking.length) return tip;
    const isStale = this.problems.length > 0 && (await isAncestor(this.folder, newer, tip));
    return isStale ? tip : newer;
  }
}
