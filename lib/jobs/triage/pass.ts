import { memoize, range, sortBy, uniq } from "es-toolkit";
import type { Context } from "@/lib/context";
import { branchEnd } from "@/lib/db/branch-history";
import {
  readBreakages,
  readBuilderStates,
  readCommitsAt,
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
/** Links are few, so they are read for this many commits at a time. */
const LINK_BLOCK = 256;

const positionsIn = (after: number, upTo: number): number[] => range(Math.max(after, upTo - MAX_COMMITS) + 1, upTo + 1);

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
  private readonly commitsAt = new Map<number, PlacedCommit>();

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

  /** Reads the commits of many ranges at once. */
  loadCommits(ranges: { after: number; upTo: number }[]): Promise<void> {
    const positions = ranges.flatMap(({ after, upTo }) => positionsIn(after, upTo));
    return fill(this.commitsAt, positions, async (missing) => {
      const commits = await readCommitsAt(this.context.db, this.branch.branchId, missing);
      return commits.map((commit): [number, PlacedCommit] => [commit.position, commit]);
    });
  }

  /** After one position, up to and with another; oldest first. */
  async commits(after: number, upTo: number): Promise<PlacedCommit[]> {
    await this.loadCommits([{ after, upTo }]);
    return positionsIn(after, upTo).flatMap((position) => this.commitsAt.get(position) ?? []);
  }

  async commitAt(position: number | null | undefined): Promise<PlacedCommit | undefined> {
    return typeof position === "number" ? (await this.commits(position - 1, position))[0] : undefined;
  }

  private readonly linkBlock = memoize(
    ([end, block]: ["from" | "to", number]) =>
      readLinksWithin(this.context.db, this.branch.branchId, end, block * LINK_BLOCK - 1, (block + 1) * LINK_BLOCK - 1),
    { getCacheKey: String },
  );

  private async linksWithin(end: "from" | "to", after: number, upTo: number): Promise<PlacedLink[]> {
    const links: PlacedLink[] = [];
    for (let block = Math.floor((after + 1) / LINK_BLOCK); block * LINK_BLOCK <= upTo; block++) {
      links.push(...(await this.linkBlock([end, block])));
    }
    const within = links.filter((link) => link[`${end}Position`] > after && link[`${end}Position`] <= upTo);
    return sortBy(within, ["fromPosition", "toPosition", "kind"]);
  }

  /** The links to commits of a range. */
  linksTo(after: number, upTo: number): Promise<PlacedLink[]> {
    return this.linksWithin("to", Math.max(after, upTo - MAX_COMMITS), upTo);
  }

  /** The links that the commits after a position make; with no end, up to the tip. */
  linksFrom(after: number, upTo: number | null): Promise<PlacedLink[]> {
    return this.linksWithin("from", after, Math.min(upTo ?? this.branch.tip, after + MAX_COMMITS));
  }
}
