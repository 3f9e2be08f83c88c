import { memoize, uniq } from "es-toolkit";
import type { Context } from "@/lib/context";
import { branchEnd } from "@/lib/db/branch-history";
import { readRange } from "@/lib/db/commits";
import {
  readBreakages,
  readBuilderStates,
  readKeys,
  readLinksWithin,
  readSeenFailures,
  readSetups,
  type SeenFailure,
  type StoredBreakage,
} from "@/lib/db/incidents/evidence";
import { repositoryFolder } from "@/lib/git/folder";
import { inOrder } from "@/lib/triage/incidents/breakages";
import type { Setup } from "@/lib/triage/incidents/environment";
import type { Example } from "@/lib/triage/incidents/leads";
import type { BuilderState, Key, PlacedCommit, PlacedLink } from "@/lib/triage/incidents/types";

/** Of a longer stretch of commits, only the newest are looked at. */
export const MAX_COMMITS = 1000;

async function fill<Id, Value>(
  known: Map<Id, Value>,
  ids: Id[],
  read: (missing: Id[]) => Promise<Iterable<[Id, Value]>>,
): Promise<void> {
  const missing = uniq(ids).filter((id) => !known.has(id));
  if (missing.length > 0) for (const [id, value] of await read(missing)) known.set(id, value);
}

const byId = <Row extends { id: number }>(rows: Row[]): [number, Row][] => rows.map((row) => [row.id, row]);

interface BranchFacts {
  branchId: number;
  tip: number;
  mayLackCommits: boolean;
  /** Where to run git, once the repository is there. */
  folder: string | null;
}

/** What one round of triage on one branch has read, so that it reads nothing twice. */
export class Pass {
  readonly keys = new Map<number, Key>();
  readonly breakages = new Map<number, StoredBreakage>();
  readonly builders = new Map<number, BuilderState>();
  readonly setups = new Map<number, Setup>();
  private readonly failures = new Map<string, SeenFailure>();
  private readonly commitsAt = new Map<number, PlacedCommit | null>();

  private constructor(
    readonly context: Context,
    readonly branch: BranchFacts,
  ) {}

  static async begin(context: Context, branchId: number): Promise<Pass> {
    const { db, dataDir } = context;
    const { ordering, repository } = await db.branch.findUniqueOrThrow({
      where: { id: branchId },
      include: { repository: true },
    });
    const tip = (await branchEnd(db, branchId, "desc"))?.position ?? 0;
    const folder = ordering === "git" ? repositoryFolder(dataDir, repository) : null;
    return new Pass(context, { branchId, tip, mayLackCommits: ordering !== "git", folder });
  }

  loadKeys(ids: number[]): Promise<void> {
    return fill(this.keys, ids, async (missing) => byId(await readKeys(this.context.db, missing)));
  }

  async add(breakages: StoredBreakage[]): Promise<void> {
    const keyIds = new Set<number>();
    for (const breakage of breakages) {
      this.breakages.set(breakage.id, breakage);
      for (const id of breakage.keyIds) keyIds.add(id);
    }
    await this.loadKeys([...keyIds]);
  }

  async loadBreakages(ids: number[]): Promise<void> {
    const missing = uniq(ids).filter((id) => !this.breakages.has(id));
    if (missing.length > 0) await this.add(await readBreakages(this.context.db, missing));
  }

  loadSetups(buildIds: number[]): Promise<void> {
    return fill(this.setups, buildIds, (missing) => readSetups(this.context.db, missing));
  }

  loadBuilders(ids: number[]): Promise<void> {
    return fill(this.builders, ids, async (missing) => {
      const rows = await readBuilderStates(this.context.db, this.branch.branchId, missing);
      return byId(
        rows.map(({ newestRed, ...builder }) => ({
          ...builder,
          newest: inOrder([builder.newestGreen, newestRed].filter((outcome) => outcome !== null)).at(-1) ?? null,
        })),
      );
    });
  }

  /** In the order of `examples`, without those that a re-parse has just replaced. */
  async seen(examples: Example[]): Promise<(SeenFailure & Example)[]> {
    const wanted = new Map(examples.map(({ buildId, key }) => [`${buildId} ${key.id}`, { buildId, keyId: key.id }]));
    await fill(this.failures, [...wanted.keys()], async (missing) => {
      const rows = await readSeenFailures(
        this.context.db,
        missing.flatMap((name) => wanted.get(name) ?? []),
      );
      return rows.map((row): [string, SeenFailure] => [`${row.buildId} ${row.keyId}`, row]);
    });
    return examples.flatMap((example) => {
      const failure = this.failures.get(`${example.buildId} ${example.key.id}`);
      return failure ? { ...failure, ...example } : [];
    });
  }

  /** After one position, up to and with another; oldest first. */
  async commits(after: number, upTo: number): Promise<PlacedCommit[]> {
    const count = Math.max(Math.min(upTo - after, MAX_COMMITS), 0);
    const positions = Array.from({ length: count }, (_, index) => upTo - count + 1 + index);
    const missing = positions.filter((position) => !this.commitsAt.has(position));
    const [first, last] = [missing[0], missing.at(-1)];
    if (first !== undefined && last !== undefined) {
      for (const position of missing) this.commitsAt.set(position, null);
      for (const commit of await readRange(this.context.db, this.branch.branchId, first - 1, last))
        this.commitsAt.set(commit.position, commit);
    }
    return positions.flatMap((position) => this.commitsAt.get(position) ?? []);
  }

  async commitAt(position: number | null | undefined): Promise<PlacedCommit | undefined> {
    return typeof position === "number" ? (await this.commits(position - 1, position))[0] : undefined;
  }

  private readonly linksWithin = memoize(
    ([end, after, upTo]: ["from" | "to", number, number]) =>
      readLinksWithin(this.context.db, this.branch.branchId, end, after, upTo),
    { getCacheKey: String },
  );

  /** The links to commits of a range. */
  linksTo(after: number, upTo: number): Promise<PlacedLink[]> {
    return this.linksWithin(["to", Math.max(after, upTo - MAX_COMMITS), upTo]);
  }

  /** The links that the commits after a position make; with no end, up to the tip. */
  linksFrom(after: number, upTo: number | null): Promise<PlacedLink[]> {
    return this.linksWithin(["from", after, Math.min(upTo ?? this.branch.tip, after + MAX_COMMITS)]);
  }
}
