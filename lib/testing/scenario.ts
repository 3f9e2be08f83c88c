import { createHash } from "node:crypto";
import { getIncident, listIncidents, type Incident } from "@/lib/api/incidents";
import { appendCommits } from "@/lib/db/branch-history";
import { storeBuilders, storeBuilds, storeDetails } from "@/lib/db/builds";
import type { Source } from "@/lib/db/generated/client";
import { storeLog } from "@/lib/db/logs";
import { ensureBranch, ensureRepositoryWithoutGit } from "@/lib/db/repositories";
import type { BuildRecord } from "@/lib/sources/adapter";
import type { BuildFacts } from "@/lib/sources/build-facts";
import type { ChangedFile, CommitRecord } from "@/lib/triage/commit";
import type { TestInstance } from "./instance";
import { litRun } from "./tool-output";

const START = Date.UTC(2026, 0, 5);
const MINUTE = 60_000;

export interface CommitSpec {
  subject: string;
  body?: string;
  files?: (string | (Partial<ChangedFile> & { path: string }))[];
  hunks?: string[];
}

export interface BuildSpec {
  /** What each failing test printed. */
  tests?: Record<string, string>;
  /** The log of a failed compile step, after which no test runs. */
  compile?: string;
  /** The log of a failed step after the tests. */
  report?: string;
  worker?: string;
  facts?: BuildFacts;
  backfilled?: boolean;
  /** When it ended, after the first commit. The default follows its commit and the builds before it. */
  minutes?: number;
}

export interface PlannedBuild {
  record: BuildRecord;
  logs: Record<string, string | null>;
}

/** A branch and its builds, written out by hand and played through the real storage, parser, history and triage. */
export class Scenario {
  readonly commits: CommitRecord[] = [];
  /** Those not yet played. */
  builds: PlannedBuild[] = [];
  private commitsPlayed = 0;
  private buildCount = 0;

  private constructor(
    private readonly instance: TestInstance,
    readonly source: Source,
    readonly branchId: number,
  ) {}

  static async start(instance: TestInstance, { staging = false } = {}): Promise<Scenario> {
    const { db } = instance;
    const { id: repositoryId } = await ensureRepositoryWithoutGit(db, "project");
    const source = await db.source.create({
      data: { name: "bots", kind: "upload", repositoryId, branch: "main", staging },
    });
    return new Scenario(instance, source, (await ensureBranch(db, repositoryId, "main")).id);
  }

  /** Gives its position. */
  commit({ subject, body = "", files = [], hunks = [] }: CommitSpec): number {
    const position = this.commits.length;
    this.commits.push({
      sha: createHash("sha1").update(`${position} ${subject}`).digest("hex"),
      ...{ subject, body, hunks, authorName: `author-${position}`, authorEmail: `author-${position}@example.com` },
      files: files.map((file) => ({ added: 4, removed: 2, ...(typeof file === "string" ? { path: file } : file) })),
      time: new Date(START + position * 10 * MINUTE),
    });
    return position;
  }

  /** Commits that have to do with no failure. Gives the position of the last. */
  others(count = 1): number {
    for (let made = 0; made < count; made++) {
      const name = `Dialect${this.commits.length}`;
      this.commit({ subject: `[mlir] Extend ${name}`, files: [`mlir/lib/Dialect/${name}/Ops.cpp`] });
    }
    return this.commits.length - 1;
  }

  revert(...positions: number[]): number {
    const undone = positions.flatMap((position) => this.commits[position] ?? []);
    return this.commit({
      subject: `Revert "${undone[0]?.subject}"`,
      body: undone.map(({ sha }) => `This reverts commit ${sha}.`).join("\n"),
      files: undone.flatMap(({ files }) =>
        files.map(({ path, added, removed }) => ({ path, added: removed, removed: added })),
      ),
    });
  }

  sha(position: number): string {
    return this.commits[position]?.sha ?? "";
  }

  /** With nothing failing it is green. With no position, its revision is unknown. */
  build(builder: string, position: number | null, spec: BuildSpec = {}): void {
    const { tests = {}, compile, report, worker = `${builder}-worker`, minutes, ...rest } = spec;
    const number = ++this.buildCount;
    const end = START + (minutes ?? this.commits.length * 10) * MINUTE + number * 1000;
    const checked = Object.keys(tests).length > 0 ? litRun(tests) : null;
    const logs = compile ? { compile } : { compile: null, test: checked, ...(report && { reports: report }) };
    const result = Object.values(logs).some(Boolean) ? "failure" : "success";
    const revision = position === null ? null : this.sha(position);
    this.builds.push({
      logs,
      record: {
        builder,
        number,
        worker,
        revision,
        result,
        startedAt: new Date(end - MINUTE),
        finishedAt: new Date(end),
        ...rest,
      },
    });
  }

  tag(name: string, tags: string[]): Promise<void> {
    return storeBuilders(this.instance.db, this.source.id, [{ name, tags }]);
  }

  /** Stores what is new, and lets the jobs finish. */
  async play(builds = this.builds.splice(0)): Promise<void> {
    const { db, finishWork } = this.instance;
    const commits = this.commits.slice(this.commitsPlayed);
    this.commitsPlayed = this.commits.length;
    if (commits.length > 0) await appendCommits(db, this.branchId, commits);
    await db.$transaction(async (tx) => {
      const stored = await storeBuilds(
        tx,
        this.source,
        builds.map(({ record }) => record),
      );
      for (const [index, { id, state }] of stored.entries()) {
        if (state !== "listed") continue;
        const logs = Object.entries(builds[index]?.logs ?? {});
        for (const [stepNumber, [, text]] of logs.entries())
          if (text) await storeLog(tx, id, { stepNumber, name: "stdio", text: [text] });
        await storeDetails(tx, id, {
          steps: logs.map(([name, text], number) => ({ number, name, result: text ? "failure" : "success" })),
        });
      }
    });
    await finishWork();
  }

  /** Plays what is new, and gives every incident, oldest first. */
  async incidents(): Promise<Incident[]> {
    await this.play();
    return allIncidents(this.instance);
  }
}

export async function allIncidents({ api }: Pick<TestInstance, "api">): Promise<Incident[]> {
  const { items } = await api(listIncidents, { tab: "all", limit: 500 });
  const incidents = await Promise.all(items.map(({ id }) => api(getIncident, { id })));
  const order = ({ openedAt, failure }: Incident): string => `${openedAt} ${failure.stableTest} ${failure.signature}`;
  return incidents.sort((a, b) => order(a).localeCompare(order(b)));
}
