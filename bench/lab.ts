import { createParser } from "eventsource-parser";
import { median, medianBy } from "es-toolkit";
import { z } from "zod";
import { startLab } from "@/e2e/lab/lab";
import { list, until } from "@/e2e/lab/master";
import { startProduct } from "@/e2e/support/product";
import { listBotBuilds, listBots } from "@/lib/api/bots";
import { isRed } from "@/lib/api/builds";
import { urlOf, type Api, type OutputOf } from "@/lib/api/client";
import { addSource } from "@/lib/api/sources";
import { getWork } from "@/lib/api/system";
import { found } from "@/lib/errors";
import { AFRESH, timed } from "./measure";

const ROUNDS = 201;
const FAILURE = 2;

export interface LabFigures {
  /** "Which bots are red, and why?": medians of alternating rounds. `afresh` is as just after a change. */
  redBots: Record<
    "buildbotRequests" | "buildbotMs" | "botsheriffMs" | "speedup" | "afreshMs" | "afreshSpeedup",
    number
  >;
  /** From the master's "finished" event until the API has the build, and a red one's failures. */
  delay: { builds: number; medianMs: number; maxMs: number };
}

/** The fewest requests that fetch the failed steps' logs, all sent as early as they can be. Nothing is parsed. */
async function redBotsFromBuildbot(url: string): Promise<{ red: number; requests: number }> {
  let [red, requests] = [0, 0];
  const get = (path: string) => (requests++, list(url, path));
  async function read(builderId: number): Promise<void> {
    const [build] = await get(`builders/${builderId}/builds?complete=true&order=-number&limit=1`);
    if (build?.results !== FAILURE) return;
    red++;
    const [step] = await get(`builds/${Number(build.buildid)}/steps?results=${FAILURE}`);
    await get(`steps/${Number(step?.stepid)}/logs/stdio/contents`);
  }
  await Promise.all((await get("builders")).map(({ builderid }) => read(Number(builderid))));
  return { red, requests };
}

/** Like Buildbot's, the answer is only decoded. */
async function redBotsFromProduct(url: string, headers = {}): Promise<number> {
  const response = await fetch(url + urlOf(listBots, { status: "red" }), { headers });
  const { items } = (await response.json()) as OutputOf<typeof listBots>;
  return items.filter(({ cause }) => cause?.kind).length;
}

async function compareRedBots(productUrl: string, masterUrl: string): Promise<LabFigures["redBots"]> {
  const rounds: Record<"ours" | "afresh" | "theirs" | "requests", number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [ours, explained] = await timed(() => redBotsFromProduct(productUrl));
    const [afresh] = await timed(() => redBotsFromProduct(productUrl, AFRESH));
    const [theirs, { red, requests }] = await timed(() => redBotsFromBuildbot(masterUrl));
    if (red === 0 || explained !== red) throw new Error(`Buildbot has ${red} red bots; the API explains ${explained}.`);
    rounds.push({ ours, afresh, theirs, requests });
  }
  const of = (name: keyof (typeof rounds)[number]): number => medianBy(rounds, (round) => round[name]);
  return {
    buildbotRequests: of("requests"),
    buildbotMs: of("theirs"),
    botsheriffMs: of("ours"),
    speedup: of("theirs") / of("ours"),
    afreshMs: of("afresh"),
    afreshSpeedup: of("theirs") / of("afresh"),
  };
}

const finishedSchema = z.object({ message: z.object({ builderid: z.number(), number: z.number() }) });

/** Adds a delay to `delays` for each build that ends, until `signal` fires. */
async function watchDelays(api: Api, url: string, delays: Promise<number>[], signal: AbortSignal): Promise<void> {
  const [builders, { items: bots }] = await Promise.all([list(url, "builders"), api(listBots, {})]);
  async function delayOf({ builderid, number }: z.infer<typeof finishedSchema>["message"]): Promise<number> {
    const name = builders.find((builder) => builder.builderid === builderid)?.name;
    const { id } = found(
      bots.find((bot) => bot.name === name),
      "The bot",
    );
    const isShown = async () =>
      (await api(listBotBuilds, { id, limit: 10 })).items.some(
        (build) => build.number === number && build.result !== null && (!isRed(build.result) || build.failureCount > 0),
      );
    return (await timed(() => until("the API has the build", isShown, signal)))[0];
  }
  const parser = createParser({
    onEvent: ({ event, data }) =>
      event === "event" && delays.push(delayOf(finishedSchema.parse(JSON.parse(data)).message)),
  });
  const { body } = await fetch(`${url}/sse/listen/builds/*/finished`, { signal });
  const sink = new WritableStream<string>({ write: (text) => parser.feed(text) });
  // The stream ends only by being aborted.
  body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(sink)
    .catch(() => undefined);
}

/** Plays the lab's story to the built product. `env` may name a DATABASE_URL that holds no data. */
export async function measureLab(env: Record<string, string> = {}): Promise<LabFigures> {
  const aborter = new AbortController();
  const lab = await startLab(aborter);
  try {
    const { api, url, stop } = await startProduct("serve", { env });
    try {
      const isIdle = async () => (await api(getWork, {})).items.length === 0;
      await api(addSource, { url: lab.url, repository: lab.repository });
      await until("the source is listed", isIdle, aborter.signal);
      const waiting: Promise<number>[] = [];
      await watchDelays(api, lab.url, waiting, aborter.signal);
      await lab.play();
      const delays = await Promise.all(waiting);
      await until("the product is idle", isIdle, aborter.signal);
      const delay = { builds: delays.length, medianMs: median(delays), maxMs: Math.max(...delays) };
      return { redBots: await compareRedBots(url, lab.url), delay };
    } finally {
      await stop();
    }
  } finally {
    await lab.stop();
  }
}
