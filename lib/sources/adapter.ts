import type { Worker } from "@/lib/api/bots";
import type { BuildResult } from "@/lib/api/builds";
import type { SourceOptions } from "@/lib/api/sources";
import type { BuildFacts } from "./build-facts";
import type { Http } from "./http";
import type { StepCommand } from "./step-command";

export interface BuilderRecord {
  name: string;
  externalId?: string;
  tags?: string[];
  /** The default is what its name, tags and workers suggest. */
  platform?: string;
  online?: boolean;
  workers?: Worker[];
  retired?: boolean;
}

/** Its builder, number and start time are its key. */
export interface BuildRecord {
  builder: string;
  number: number;
  startedAt: Date;
  finishedAt: Date | null;
  /** Null while it runs. */
  result: BuildResult | null;
  revision: string | null;
  /** The default is the source's. */
  branch?: string;
  externalId?: string;
  url?: string;
  worker?: string;
  forced?: boolean;
  backfilled?: boolean;
  summary?: string;
  facts?: BuildFacts;
}

export interface ChangeRecord {
  revision: string;
  branch?: string;
  sequence: number;
  author: string;
  message: string;
  files: string[];
  time: Date;
}

export interface StepRecord {
  number: number;
  name: string;
  result: BuildResult | null;
  summary?: string;
  startedAt?: Date | null;
  finishedAt?: Date | null;
  command?: StepCommand;
  /** False where its result is no proof that it ran to its end. */
  ranToEnd?: boolean;
  /** For a sub-step: the step whose log holds its lines, and which they are. */
  parent?: number;
  firstLine?: number;
  lastLine?: number;
}

/** Stored in one transaction, so that the cursor never runs ahead of the rows. */
export interface Listing<Cursor> {
  cursor: Cursor;
  builders?: BuilderRecord[];
  builds?: BuildRecord[];
  changes?: ChangeRecord[];
  /** The source's ids have started again: those stored before this listing mean nothing now. */
  reset?: boolean;
  /** The external ids of running builds that the source no longer has. */
  vanished?: string[];
  /** The share of the backfill window that is listed. Until a listing gives 1, `poll` is called again at once. */
  progress?: number;
}

/** A build as it was listed. */
export interface KnownBuild {
  builder: string;
  number: number;
  externalId: string;
  startedAt: Date;
  finishedAt: Date | null;
  result: BuildResult | null;
}

export interface BuildToRead extends KnownBuild {
  /** The external id of the green build just before it, where it is worth knowing how that was configured. */
  lastPassId?: string;
}

export interface SourceClient {
  /** Its paths are relative to `url`. */
  http: Http;
  /** Ends in a slash. */
  url: string;
  /** The git repository's URL or path. */
  repository: string;
  options: SourceOptions;
}

export interface LogRecord {
  stepNumber: number;
  name: string;
  /** UTF-8 or text, cut anywhere. Null where the source has deleted it. */
  text: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string> | null;
  /** False for a log that is kept only to be read. */
  parse?: boolean;
}

/** Redacts, compresses and stores a log, and gives its number of lines. */
export type SaveLog = (log: LogRecord) => Promise<number>;

export interface BuildDetails {
  steps: StepRecord[];
  /** Added to those of the listing. */
  facts?: BuildFacts;
  lastPassFacts?: BuildFacts;
}

/** Turns an outside system into builds and logs. It never touches the database. */
export interface SourceAdapter<Cursor = unknown> {
  /** From the address of any of its pages. */
  rootOf: (page: URL) => URL;
  /** Throws unless the source answers as its kind should. */
  check: (client: SourceClient) => Promise<{ builders: number }>;
  /** What is new since `cursor`, which is null at first. `running` holds the builds last seen unfinished. */
  poll: (client: SourceClient, state: { cursor: unknown; running: KnownBuild[] }) => AsyncIterable<Listing<Cursor>>;
  /** The steps of a finished build that was not green, and the logs of those that failed. */
  read: (client: SourceClient, build: BuildToRead, saveLog: SaveLog) => Promise<BuildDetails>;
  /** Calls `onNews` whenever a poll would find news, for as long as the connection lasts. */
  listen?: (client: SourceClient, onNews: () => Promise<void>) => Promise<void>;
}
