import { setTimeout as sleep } from "node:timers/promises";
import * as endpoints from "@/lib/api/bisections";
import type { Bisection, BisectionMode } from "@/lib/api/bisections";
import type { Api } from "@/lib/api/client";
import { UserError } from "@/lib/errors";
import type { Outcome } from "@/lib/triage/bisect";
import { withSession, type Session } from "../shared/connect";
import type { ConnectionOptions, JsonOption } from "../shared/options";
import { print, printable } from "../shared/print";
import { describeBisection } from "./describe";
import { bisectLocally } from "./local";

export interface BisectOptions extends JsonOption, ConnectionOptions {
  repo?: string;
  run?: string;
  yes?: boolean;
  force?: boolean;
  budget?: number;
  builder?: string;
  mark?: Outcome;
  commit?: string;
  undo?: number;
  cancel?: boolean;
}

const NEEDS = { run: "repo", budget: "force", commit: "mark" } as const;
const WATCH_MS = 1000;

async function builderIdOf(api: Api, id: number, wanted: string | undefined): Promise<number | undefined> {
  if (wanted === undefined) return undefined;
  const { builders } = await api(endpoints.listBisections, { id, limit: 1 });
  const builder = builders.find(({ name }) => name === wanted);
  if (builder) return builder.id;
  throw new UserError("invalid", `--builder: incident ${id} shows on ${builders.map(({ name }) => name).join(", ")}.`);
}

async function watchForcing({ api, finishWork }: Session, started: Bisection): Promise<Bisection> {
  let [bisection, told] = [started, ""];
  while (bisection.state === "running" && bisection.mode === "forced") {
    const news = bisection.error ?? bisection.summary;
    if (news !== told) console.error(printable((told = news)));
    await sleep(WATCH_MS);
    await finishWork();
    bisection = await api(endpoints.getBisection, { id: bisection.id });
  }
  return bisection;
}

async function act(session: Session, incident: number, options: BisectOptions): Promise<Bisection> {
  const { api } = session;
  const { repo, budget, mark, commit, undo } = options;
  const builderId = await builderIdOf(api, incident, options.builder);
  const start = (mode: BisectionMode) => api(endpoints.startBisection, { id: incident, mode, builderId, budget });
  if (repo !== undefined) return bisectLocally(api, { ...options, repo, incident, builderId }, () => start("local"));
  if (options.force) return watchForcing(session, await start("forced"));

  const [latest] = (await api(endpoints.listBisections, { id: incident, limit: 1 })).items;
  const current = latest?.state === "cancelled" ? undefined : latest;
  if (options.cancel || undo !== undefined) {
    if (!current) throw new UserError("not-found", `Incident ${incident} has no bisection.`);
    const { id } = current;
    return undo === undefined
      ? api(endpoints.cancelBisection, { id })
      : api(endpoints.undoProbe, { id, probeId: undo });
  }
  const bisection = current ? await api(endpoints.getBisection, { id: current.id }) : await start("manual");
  if (!mark) return bisection;
  const sha = commit ?? bisection.next?.sha;
  if (!sha) throw new UserError("conflict", `Bisection ${bisection.id} has ended. Name a commit with --commit.`);
  return api(endpoints.markProbe, { id: bisection.id, sha, outcome: mark });
}

export async function bisect(incident: number, options: BisectOptions): Promise<void> {
  for (const [option, needed] of Object.entries(NEEDS)) {
    if (option in options && !(needed in options)) throw new UserError("invalid", `--${option} needs --${needed}.`);
  }
  const bisection = await withSession(options, async (session) => {
    const result = await act(session, incident, options);
    if (result.state !== "running") await session.finishWork();
    return result;
  });
  print(options, bisection, describeBisection);
  const hasSearched = options.repo !== undefined || options.force;
  if (hasSearched && bisection.state !== "verified") process.exitCode = 1;
}
