import { isRed } from "@/lib/api/builds";
import type { BuildDetails, BuildToRead, KnownBuild, SaveLog, SourceClient, StepRecord } from "../adapter";
import type { Http } from "../http";
import { redact } from "../redact";
import { SourceError, unlessMissing } from "../source-error";
import { Annotations } from "./annotations";
import {
  configurationFacts,
  hostCompilerIn,
  isConfigureStep,
  readConfiguration,
  type Configuration,
} from "./configuration";
import { Header } from "./header";
import { logPages, stdioLine } from "./log-text";
import { dateOf, getBuilds, getLogs, getSteps, type RestLog, type RestStep } from "./rest";

const MAX_LOGS_PER_STEP = 5;
/** These repeat parts of stdio. Those of lit's tests stop at 20, and their names collide. */
const COPY_OF_STDIO = /^(?:[A-Z]+: |preamble$|warnings \(\d+\)$|property changes$)/;

/** After a reset, the build's id belongs to another. */
async function checkIdentity(http: Http, build: KnownBuild, [first]: RestStep[]): Promise<void> {
  const began = (first?.started_at ?? 0) * 1000;
  if (began >= build.startedAt.getTime() && began <= (build.finishedAt?.getTime() ?? 0)) return;
  const reply = await unlessMissing(getBuilds(http, `builds/${build.externalId}`));
  if (reply?.builds[0]?.started_at !== build.startedAt.getTime() / 1000) {
    throw new SourceError("The master no longer has this build.");
  }
}

function stepRecord(step: RestStep, build: KnownBuild): StepRecord {
  const wasCutShort = step.started_at !== null && (build.result === "retry" || build.result === "exception");
  return {
    number: step.number,
    name: step.name,
    // A finished build can hold a step that never ended.
    result: step.results ?? (wasCutShort ? build.result : null),
    summary: redact(step.state_string),
    startedAt: step.started_at === null ? null : dateOf(step.started_at),
    finishedAt: step.complete_at === null ? null : dateOf(step.complete_at),
  };
}

/** The one to parse comes first. */
function logsWorthKeeping(logs: RestLog[]): RestLog[] {
  const texts = logs.filter(({ type }) => type !== "h");
  const stdio = texts.filter(({ name }) => name === "stdio");
  const others = texts.filter(({ name }) => name !== "stdio" && (stdio.length === 0 || !COPY_OF_STDIO.test(name)));
  return [...stdio, ...others].filter((log, index, all) => all.findIndex(({ name }) => name === log.name) === index);
}

interface StepReading extends Configuration {
  subSteps: StepRecord[];
  pruned: boolean;
}

async function readLog(
  http: Http,
  log: RestLog,
  [step, ...later]: [StepRecord, ...StepRecord[]],
  save: (text: AsyncIterable<string> | null) => Promise<number>,
): Promise<StepReading> {
  const header = new Header();
  const annotations = new Annotations(step, later);
  let hostCompiler: string | undefined;
  async function* textOf(pages: AsyncIterable<string[]>): AsyncIterable<string> {
    let lineNumber = 0;
    for await (const page of pages) {
      const lines = log.type === "s" ? page.map((line) => stdioLine(line, header)) : page;
      for (const line of lines) {
        annotations.read(line, ++lineNumber);
        hostCompiler ??= hostCompilerIn(line);
      }
      if (lines.length > 0) yield `${lines.join("\n")}\n`;
    }
  }
  const pages = await logPages(http, log);
  const lineCount = await save(pages && textOf(pages));
  return {
    command: header.command,
    hostCompiler,
    subSteps: annotations.end(lineCount, header.exitCode),
    pruned: !pages,
  };
}

async function readFailedStep(
  http: Http,
  stepid: number,
  steps: [StepRecord, ...StepRecord[]],
  saveLog: SaveLog,
): Promise<StepReading | undefined> {
  const logs = logsWorthKeeping(await getLogs(http, `steps/${stepid}/logs`)).slice(0, MAX_LOGS_PER_STEP);
  const readings = [];
  for (const [index, log] of logs.entries()) {
    const place = { stepNumber: steps[0].number, name: log.name, parse: index === 0 };
    readings.push(await readLog(http, log, steps, (text) => saveLog({ ...place, text })));
  }
  return readings[0];
}

export async function read({ http }: SourceClient, build: BuildToRead, saveLog: SaveLog): Promise<BuildDetails> {
  const listed = (await getSteps(http, `builds/${build.externalId}/steps`)).sort((a, b) => a.number - b.number);
  await checkIdentity(http, build, listed);
  const steps = listed.map((step) => stepRecord(step, build));
  const readings = new Map<StepRecord, StepReading | undefined>();
  for (const [index, { stepid }] of listed.entries()) {
    const [step, ...later] = steps.slice(index);
    if (!step || step.parent !== undefined) continue;
    if (isRed(step.result) || step.result === "retry") {
      const reading = await readFailedStep(http, stepid, [step, ...later], saveLog);
      readings.set(step, reading);
      step.command = reading?.command;
      if (reading) steps.splice(index + 1, reading.subSteps.length, ...reading.subSteps);
    }
    // What follows may be the sub-steps of a script whose markers were not read.
    if (step.result === "cancelled" || readings.get(step)?.pruned) for (const each of later) each.ranToEnd = false;
  }

  const lastFailed = [...readings.keys()].findLast(({ result }) => result === "failure");
  const configureSteps = steps.filter(
    (step) => lastFailed && step.number <= lastFailed.number && isConfigureStep(step),
  );
  const configurations = [];
  const earlier = [];
  for (const step of configureSteps) {
    const configuration = readings.get(step) ?? (await readConfiguration(http, build.externalId, step));
    step.command = configuration.command;
    configurations.push(configuration);
    if (build.lastPassId) earlier.push(await readConfiguration(http, build.lastPassId, step));
  }
  const script = [...readings.values()].find((reading) => reading?.subSteps.length);
  return {
    steps,
    facts: {
      ...(script?.hostCompiler && { hostCompiler: script.hostCompiler }),
      ...configurationFacts(configurations),
    },
    lastPassFacts: configurationFacts(earlier),
  };
}
