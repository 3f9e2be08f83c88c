import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { median } from "es-toolkit";
import { execa } from "execa";
import { z } from "zod";
import { packageRoot } from "@/lib/package";
import { botLog, HOSTILE_LOGS } from "./parse-logs";

const PARSE = [path.join(packageRoot, "dist", "cli.js"), "parse", "--json"];
const READLINE = [
  "--eval",
  'require("readline").createInterface({ input: require("fs").createReadStream(process.argv[1]), crlfDelay: Infinity }).on("line", () => {})',
];
/** The process reports on itself as it ends, so its start-up and all its threads count. */
const REPORT_USAGE =
  'data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))';
const RUNS = 5;

const usageSchema = z.object({ userCPUTime: z.number(), systemCPUTime: z.number(), maxRSS: z.number() });
const resultSchema = z.object({ failures: z.array(z.unknown()) });

type Pieces = Iterable<string | Buffer>;

async function run(args: string[], input?: Pieces): Promise<{ seconds: number; megabytes: number; stdout: string }> {
  const options = { input: input && Readable.from(input), maxBuffer: 2 ** 28 };
  const { stdout, stderr } = await execa(process.execPath, ["--import", REPORT_USAGE, ...args], options);
  const { userCPUTime, systemCPUTime, maxRSS } = usageSchema.parse(JSON.parse(stderr));
  return { seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1000, stdout };
}

/** Throughput against a loop that only reads lines: the median of runs taken in turns. */
export async function speedAgainstReadline(
  file: string,
): Promise<{ ratio: number; seconds: number; failures: number }> {
  const runs = [];
  for (let turn = 0; turn < RUNS; turn++)
    runs.push({ loop: await run([...READLINE, file]), parse: await run([...PARSE, file]) });
  return {
    ratio: median(runs.map(({ loop, parse }) => loop.seconds / parse.seconds)),
    seconds: median(runs.map(({ parse }) => parse.seconds)),
    failures: resultSchema.parse(JSON.parse(runs[0]?.parse.stdout ?? "")).failures.length,
  };
}

async function speedOn(megabytes: number, failures: number): Promise<number> {
  const folder = await mkdtemp(path.join(tmpdir(), "botsheriff-bench-"));
  try {
    const file = path.join(folder, "bot.log");
    await pipeline(botLog(megabytes, failures), createWriteStream(file));
    const speed = await speedAgainstReadline(file);
    if (speed.failures !== failures) throw new Error(`The parser found ${speed.failures} of ${failures} failures.`);
    return speed.ratio;
  } finally {
    await rm(folder, { recursive: true });
  }
}

export interface ParseFigure {
  name: string;
  value: number;
  unit: string;
  atLeast?: number;
  atMost?: number;
}

/** Measures the built `botsheriff parse` as a whole process. It takes about a minute. */
export async function measureParser(): Promise<ParseFigure[]> {
  const figures: ParseFigure[] = [
    { name: "Parsing 200 MB with 30 failures", value: await speedOn(200, 30), unit: "x readline", atLeast: 1.2 },
    { name: "Parsing 200 MB with 2,000 failures", value: await speedOn(200, 2000), unit: "x readline", atLeast: 0.5 },
    { name: "Memory for a 2 GB log", value: (await run(PARSE, botLog(2000, 300))).megabytes, unit: "MB", atMost: 200 },
  ];
  for (const [name, logOf] of Object.entries(HOSTILE_LOGS)) {
    const [tenth, whole] = [await run(PARSE, logOf(0.1)), await run(PARSE, logOf(1))];
    figures.push(
      { name: `Parsing ${name}`, value: whole.seconds, unit: "s of CPU" },
      {
        name: `Parsing ${name}, against a tenth of it`,
        value: whole.seconds / tenth.seconds,
        unit: "x the time",
        atMost: 12,
      },
      { name: `Memory for ${name}`, value: whole.megabytes, unit: "MB" },
    );
  }
  return figures;
}

// With files named, only their speed is measured.
if (process.argv[1] === import.meta.filename) {
  const files = process.argv.slice(2);
  for (const file of files) console.log(file, await speedAgainstReadline(file));
  if (!files.length) console.table(await measureParser());
}
