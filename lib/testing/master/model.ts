import { mapValues } from "es-toolkit";
import { COLLECTIONS, type Collection, type RecordedMaster, type Row } from "@/lib/demo/recording";
import { litOutput, shellLog } from "./logs";

export const RESULT = { success: 0, warnings: 1, failure: 2, skipped: 3, exception: 4, retry: 5, cancelled: 6 };

export interface StepPlan {
  name: string;
  /** Null for one that never ended. */
  result?: keyof typeof RESULT | null;
  /** By name. A text named `stdio` has stream letters; null is a pruned log. */
  logs?: Record<string, string | null>;
}

export interface Ending {
  result?: keyof typeof RESULT;
  steps?: StepPlan[];
}

export interface BuildPlan {
  revision?: string;
  properties?: Record<string, unknown>;
  /** Unix seconds. The default is a minute after the last event. */
  at?: number;
}

export const failingTests = (...tests: string[]): Ending => ({
  result: "failure",
  steps: [{ name: "build" }, { name: "check", result: "failure", logs: { stdio: shellLog(litOutput(tests)) } }],
});

const emptyCollections = (): RecordedMaster["collections"] =>
  Object.fromEntries(COLLECTIONS.map((name) => [name, [] as Row[]])) as RecordedMaster["collections"];

/** The tables of a Buildbot master, for a test to fill. */
export class MasterModel implements RecordedMaster {
  collections = emptyCollections();
  logText: Record<string, string> = {};
  buildChanges = {};
  /** Unix seconds. */
  now = Math.floor(Date.now() / 1000) - 3600;

  private insert(collection: Collection, row: Row): Row {
    const key = collection.replace(/s$/, "id");
    const stored = { [key]: Number(this.collections[collection].at(-1)?.[key] ?? 0) + 1, ...row };
    this.collections[collection].push(stored);
    return stored;
  }

  /** Finds it, or adds it with one connected worker. */
  builder(name: string, fields: Row = {}): Row {
    const known = this.collections.builders.find((builder) => builder.name === name);
    if (known) return known;
    const builder = this.insert("builders", { name, tags: [], description: null, masterids: [1], ...fields });
    this.insert("workers", {
      name: `${name}-worker`,
      connected_to: [{ masterid: 1 }],
      configured_on: [{ builderid: builder.builderid, masterid: 1 }],
      paused: false,
      workerinfo: { host: "Debian 12" },
    });
    return builder;
  }

  change(revision: string, fields: Row = {}): Row {
    const author = "author-1 <author-1@example.com>";
    const change = { revision, branch: "main", author, comments: "Change", files: [], when_timestamp: this.now };
    return this.insert("changes", { ...change, ...fields });
  }

  start(name: string, { revision, properties, at = this.now + 60 }: BuildPlan = {}): Row {
    const { builderid } = this.builder(name);
    const previous = this.collections.builds.findLast((build) => build.builderid === builderid);
    const values = { revision, got_revision: revision, branch: "main", workername: `${name}-worker`, ...properties };
    this.now = at;
    return this.insert("builds", {
      builderid,
      number: Number(previous?.number ?? 0) + 1,
      buildrequestid: 1,
      started_at: at,
      complete_at: null,
      complete: false,
      results: null,
      state_string: "building",
      properties: mapValues(values, (value) => (Array.isArray(value) ? value : [value ?? null, "Build"])),
    });
  }

  finish(build: Row, { result = "success", steps = [] }: Ending = {}): Row {
    const times = { started_at: build.started_at, complete_at: (this.now += 30) };
    for (const [number, { name, result = "success", logs = {} }] of steps.entries()) {
      const state = { results: result && RESULT[result], state_string: `${name} (${result})` };
      const { stepid } = this.insert("steps", { buildid: build.buildid, number, name, ...state, ...times });
      for (const [name, text] of Object.entries(logs)) {
        const type = text === null ? "d" : name === "stdio" ? "s" : name.endsWith(".html") ? "h" : "t";
        const num_lines = (text?.split("\n").length ?? 11) - 1;
        const { logid } = this.insert("logs", { stepid, name, slug: name, type, num_lines });
        this.logText[Number(logid)] = text ?? "";
      }
    }
    return Object.assign(build, {
      ...times,
      complete: true,
      results: RESULT[result],
      state_string: `ended in ${result}`,
    });
  }

  build(name: string, plan: BuildPlan & Ending = {}): Row {
    return this.finish(this.start(name, plan), plan);
  }

  /** As when a master starts on a new database. */
  reset(): void {
    this.collections = emptyCollections();
  }
}
