import { range } from "es-toolkit";
import { allRoutes } from "@/app/api/v1";
import { urlOf } from "@/lib/api/client";
import { pathParameters, type Endpoint } from "@/lib/api/endpoint";
import { AFRESH, percentile, timeGet } from "../measure";
import { at } from "../simulator/dice";
import { LONG_LOG } from "./dataset";
import type { Samples } from "./samples";
import type { Stage } from "./stage";

type Input = Record<string, unknown>;
type Choose = <T>(items: T[]) => T;

const ROUNDS = 60;
const WARM_UP = 5;
/** At a tenth of the size some lists do not fill a usual page, so their ratio also counts the longer reply. */
const FULL_AT_BOTH_SIZES = { limit: 10 };

/** Timed with the commands instead, or on the demo, which has a git repository. */
const LEFT_OUT = ["/export", "/commits/:rev/file", "/incidents/:id/revert"];

/** The ways in which a route is asked, by name. One that is not listed is asked with its path alone. */
function variants(s: Samples, any: Choose): Record<string, Record<string, Input>> {
  const anyLine = any(range(1, LONG_LOG.lines, 16_411));
  return {
    "/bots": { "": { limit: 500 }, red: { status: "red" } },
    "/commits": { "": {}, author: { author: any(s.authors) } },
    "/reverts": { "": {}, "first 10": FULL_AT_BOTH_SIZES, since: { since: any(s.commits) } },
    "/incidents": {
      "": {},
      ended: { tab: "ended" },
      "first 10 ended": { tab: "ended", ...FULL_AT_BOTH_SIZES },
      bot: { tab: "all", builderId: any(s.bots) },
      "first 10 of a bot": { tab: "all", builderId: any(s.bots), ...FULL_AT_BOTH_SIZES },
      text: { tab: "all", q: any(s.functions) },
    },
    "/logs/:id/lines": { "": {}, "million lines": { id: s.longLog, from: anyLine } },
    "/logs/:id/search": { "": { q: "error" }, "million lines": { id: s.longLog, q: `(${anyLine} of` } },
    "/search": {
      test: { q: any(s.tests) },
      function: { q: any(s.functions) },
      commit: { q: any(s.commits).slice(0, 10) },
      "common word": { q: any(["load", "expected", "llvm", "fix"]) },
    },
    "/tests/history": { "": { name: any(s.tests) } },
  };
}

function pathInput(endpoint: Endpoint, samples: Samples, any: Choose): Input {
  const pool: unknown = samples[endpoint.path.split("/")[1] as keyof Samples];
  return Object.fromEntries(
    pathParameters(endpoint).map((name) => {
      if (!Array.isArray(pool)) throw new Error(`The benchmark has no ${name} for ${endpoint.path}.`);
      return [name, any(pool)];
    }),
  );
}

/** Every read route, by name, each with a different URL for each round. */
export function readUrls(samples: Samples): Map<string, string[]> {
  const urls = new Map<string, string[]>();
  const reads = allRoutes
    .map(({ endpoint }) => endpoint)
    .filter(({ method, path }) => method === "GET" && !LEFT_OUT.includes(path));
  for (const round of range(ROUNDS)) {
    const any: Choose = (items) => at(items, round % items.length);
    for (const endpoint of reads) {
      for (const [variant, input] of Object.entries(variants(samples, any)[endpoint.path] ?? { "": {} })) {
        const name = variant ? `${endpoint.path} (${variant})` : endpoint.path;
        urls.set(name, [
          ...(urls.get(name) ?? []),
          urlOf(endpoint, { ...pathInput(endpoint, samples, any), ...input }),
        ]);
      }
    }
  }
  return urls;
}

/** The p95 of each route on each stage. The stages take turns, so that the machine's noise falls on all alike. */
export async function timeReads(stages: Stage[]): Promise<Map<string, number[]>> {
  const urls = stages.map(({ samples }) => readUrls(samples));
  const figures = new Map<string, number[]>();
  for (const name of at(urls, 0).keys()) {
    const times = stages.map((): number[] => []);
    for (const round of [...range(WARM_UP), ...range(ROUNDS)]) {
      for (const [index, { product }] of stages.entries()) {
        at(times, index).push(await timeGet(product.url + at(at(urls, index).get(name) ?? [], round), AFRESH));
      }
    }
    figures.set(
      name,
      times.map((each) => percentile(each.slice(WARM_UP), 0.95)),
    );
  }
  return figures;
}
