import { isNumberedFrame, textAt, toLine, type Line } from "../scan/line";

/** What a test ran, and what came of it. */
export interface Run {
  /** With the commands and lit's own headings blanked, so that nothing in them is taken for an error. */
  output: Line[];
  command?: string;
  runLine?: number;
  /** `Suite.Case`, where lit ran googletest. */
  gtestCase?: string;
}

/** How each version and shell of lit shows that it has reached a RUN line. */
const REACHED = [
  /^# (?:RUN: at line (?<line>\d+)|COMPILED WITH|EXECUTED AS)$/,
  /^RUN: at line (?<line>\d+):(?<command>.*)/,
  /^(?:\$ ":" "|\+ : ')RUN: at line (?<line>\d+)["']$/,
];
const TRAILING_RUN = / # RUN: at line (\d+)$/;
const SCRIPT_LINE = /^: 'RUN: at line (\d+)';(.*)/;
const NOT_OUTPUT =
  /^(?:\+{1,3} |\$ |--$|Command Output \(|Script(?:\(shard\))?:$|: 'RUN: |\[ {2}DEATH {3}\]|# (?:executed command: |\.---|`---|note: |command (?:stderr|output):|redirected output)|note: command had no output|HEAD is now at |Previous HEAD |Commit message: )/;

interface Reached {
  index: number;
  line?: number;
  command?: string;
}

function reachedAt(lines: Line[], index: number): Reached | undefined {
  const text = textAt(lines, index);
  if (!text.includes("RUN: at line") && !text.startsWith("# ")) return undefined;
  const trailing = TRAILING_RUN.exec(text);
  if (trailing) return { index, line: Number(trailing[1]), command: text.slice(0, trailing.index) };
  const match = REACHED.map((form) => form.exec(text)).find(Boolean);
  if (!match) return undefined;
  const { line, command } = match.groups ?? {};
  return {
    index,
    line: line ? Number(line) : undefined,
    command: text.startsWith("# ") ? textAt(lines, index + 1) : command,
  };
}

/** The lines between the dashes under the last `Script:`. */
function scriptOf(lines: Line[]): Line[] {
  const heading = lines.findLastIndex(({ text }) => text === "Script:" || text === "Script(shard):");
  if (heading < 0) return [];
  const start = lines.findIndex(({ text }, index) => index > heading && text !== "" && text !== "--");
  const end = lines.findIndex(({ text }, index) => index > start && /^(?:--$|Exit Code: )/.test(text));
  return start < 0 || end < 0 ? [] : lines.slice(start, end).filter(({ text }) => text);
}

/** Where old lit does not say which line failed, all of them together reproduce it. */
function commandInScript(script: Line[], runLine: number | undefined): Pick<Run, "command" | "runLine"> {
  const all = script.map(({ text }) => {
    const [, line, command = text] = SCRIPT_LINE.exec(text) ?? [];
    return { runLine: line ? Number(line) : undefined, command: command.trim() };
  });
  const known = all.length === 1 ? all[0] : all.find((entry) => runLine !== undefined && entry.runLine === runLine);
  return known ?? { command: all.map(({ command }) => command).join(" && ") || undefined, runLine };
}

/** With `lastOnly`, drops what earlier RUN lines printed: they passed, so their errors were expected. */
export function readRun(lines: Line[], lastOnly: boolean): Run {
  const script = scriptOf(lines);
  const commands = new Set(script);
  const reached: Reached[] = [];
  const output = lines.map((line, index) => {
    if (line.boxed || isNumberedFrame(line.text)) return line;
    const here = reachedAt(lines, index);
    if (here) reached.push(here);
    const next = lines[index + 1];
    if (here && next && line.text.startsWith("# ")) commands.add(next);
    return here || commands.has(line) || NOT_OUTPUT.test(line.text) ? toLine("", line.number, false) : line;
  });
  const [first, last] = [reached[0], reached.at(-1)];
  const ran = last?.command
    ? { command: last.command.trim(), runLine: last.line }
    : commandInScript(script, last?.line);
  return {
    command: ran.command,
    runLine: ran.runLine,
    output: lastOnly && first && last ? [...output.slice(last.index), ...output.slice(0, first.index)] : output,
    gtestCase: /--gtest_filter=(\S+)$/.exec(ran.command ?? "")?.[1],
  };
}

/** googletest's reports have the place of a failure without the word that follows it on the console. */
function withFailureHeading(lines: Line[]): Line[] {
  const first = lines.findIndex(({ text }) => text !== "" && !/^(?:Script:|--)$|--gtest_filter=/.test(text));
  const isPlace = /^\S+\.(?:cpp|cc|cxx|h|inc):\d+$/.test(textAt(lines, first));
  return isPlace
    ? lines.map((line, index) => (index === first ? { ...line, text: `${line.text}: Failure` } : line))
    : lines;
}

/** A googletest shard has a script for each case that failed. One that died is explained by the case it was in. */
export function runsOfTest(lines: Line[]): Run[] {
  if (!lines.slice(0, 4).some(({ text }) => text === "Script(shard):"))
    return [readRun(withFailureHeading(lines), true)];
  const starts = lines.flatMap(({ text }, index) => (text === "Script:" ? [index] : []));
  if (starts.length)
    return starts.map((start, index) => readRun(withFailureHeading(lines.slice(start, starts[index + 1])), false));
  const run = readRun(lines, false);
  const last = run.output.findLastIndex(({ text }) => /^\[ {1,7}(?:RUN|OK|SKIPPED) {1,6}\]/.test(text));
  const gtestCase = /^\[ RUN +\] (\S+)/.exec(textAt(run.output, last))?.[1];
  return [{ ...run, gtestCase, output: run.output.slice(Math.max(last, 0)) }];
}
