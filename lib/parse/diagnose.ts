import { byCommand, rootCause, withQuotedReports } from "./causes";
import { describe, unrecognised, type Setting } from "./describe";
import type { Failure, FailureKind } from "./failure";
import type { Find, Found } from "./findings";
import { RANK } from "./formats/format";
import { readRun, runsOfTest, type Run } from "./framing/commands";
import type { Section } from "./framing/outline";
import type { Line } from "./scan/line";

export interface Diagnosis {
  failures: Failure[];
  /** The best account of the step's failure, should the log give no other. */
  lastResort?: () => Failure;
}

const STATUS_MESSAGES: Record<string, string> = {
  UNRESOLVED: "The test was unresolved",
  NOEXE: "The test's executable is missing",
};

/** What a result code says by itself. A time-out or an unexpected pass is the cause, whatever was printed. */
function verdict(status: string, output: Line[]): Found | undefined {
  const base = { rank: RANK.report, identity: [], within: "test" as const, lines: output };
  const at = output.findIndex(({ text }) => /^(?:Timeout: )?Reached timeout of /.test(text));
  if (at >= 0 || status === "TIMEOUT") {
    const message = output[at]?.text.replace("Timeout: ", "") ?? "The test timed out";
    return { ...base, kind: "timeout", message, at, start: Math.max(at, 0), end: at + 1 };
  }
  // A test's own log has no result code, but only an unexpected pass fails with this one.
  const exitedWell = status === "FAIL" && output.some(({ text, boxed }) => !boxed && text === "Exit Code: 0");
  if (status !== "XPASS" && !exitedWell) return undefined;
  return {
    ...base,
    kind: "unexpected-pass",
    message: "The test passed, but is expected to fail",
    at: -1,
    start: 0,
    end: 0,
  };
}

function unexplainedTest(status: string, output: Line[]): Found {
  const code = output.find(({ text }) => text.startsWith("Exit Code: "))?.text.slice("Exit Code: ".length);
  const message = STATUS_MESSAGES[status] ?? (code ? `The test failed with exit code ${code}` : "The test failed");
  return { ...unrecognised("test-failure", output, message), identity: [] };
}

/** A test that only a summary names. */
export function listedFailure(test: string, status: string, { number }: Line): Failure {
  return describe(verdict(status, []) ?? unexplainedTest(status, []), { test, first: number, last: number });
}

function causeOfRun(run: Run, setting: Setting, find: Find): Found | undefined {
  return rootCause(withQuotedReports(find(run.output), find, setting), setting);
}

function diagnoseTest(section: Section, find: Find): Failure[] {
  const { test, status, target, first, last, lines } = section;
  const runs = section.frame === "lit" ? runsOfTest(lines) : [readRun(lines, false)];
  return runs.flatMap((run) => {
    const { command = section.command, runLine, gtestCase } = run;
    const setting = { test, target, first, last, command, runLine, gtestCase };
    const cause = (status ? verdict(status, run.output) : undefined) ?? causeOfRun(run, setting, find);
    // Without its heading, nothing says that a test which exited well was meant to fail.
    if (!test && cause?.kind === "unexpected-pass") return [];
    if (!status) return cause && cause.rank < RANK.hint ? [describe(cause, setting)] : [];
    return [describe(cause ?? unexplainedTest(status, run.output), setting)];
  });
}

/** These run tests or another build, which report their own failures. */
const WRAPPER_TARGET = /(?:^|[\\/])(?:check|test\b|[\w-]*-stamps[\\/]|stage\d)|\.(?:util|ninja)$/;

export function kindOfTarget(target = ""): FailureKind {
  if (/\.(?:o|obj|inc|bc|pcm|mod)$/.test(target)) return "compile-error";
  return /(?:^|\/)bin\/|\.(?:so[.\d]*|a|dylib|dll|exe|lib)$/.test(target) ? "link-error" : "test-failure";
}

function diagnoseCommand({ target, status, first, last, lines }: Section, find: Find): Diagnosis {
  // ninja prints the command first, but people cut it out.
  const [head] = lines;
  const hasCommand = head && !find([head]).some(({ rank }) => rank < RANK.hint);
  const output = lines.slice(hasCommand ? 1 : 0);
  const setting = { target, first, last, command: hasCommand ? head.text : undefined };
  const found = causeOfRun({ output }, setting, find);
  if (found && found.rank < RANK.hint) return { failures: [describe(found, setting)] };
  const kind = kindOfTarget(target);
  const failure = (): Failure =>
    describe(
      { ...(found ?? unrecognised(kind, output, `The command for ${target} failed`)), kind, recognised: false },
      setting,
    );
  const isOwnFailure =
    status && (kind !== "test-failure" || (!WRAPPER_TARGET.test(target ?? "") && output.some(({ text }) => text)));
  return isOwnFailure ? { failures: [failure()] } : { failures: [], lastResort: failure };
}

function diagnoseLoose({ lines, target, succeeded }: Section, find: Find): Diagnosis {
  const { output, command, runLine } = readRun(lines, false);
  const findings = withQuotedReports(find(output), find, { command });
  const causes = byCommand(findings).flatMap((group) => rootCause(group, { command }) ?? []);
  const counts = ({ rank, kind }: Found): boolean =>
    rank !== RANK.hint && !(succeeded && (kind === "compile-error" || kind === "link-error"));
  const setting = causes.length === 1 ? { target, command, runLine } : {};
  const hint = causes.findLast(({ rank }) => rank === RANK.hint);
  const kind = kindOfTarget(target);
  const guess =
    hint ?? (kind === "test-failure" ? undefined : unrecognised(kind, output, `The command for ${target} failed`));
  return {
    failures: causes.filter(counts).map((cause) => describe(cause, setting)),
    lastResort:
      guess && !succeeded
        ? () => describe(guess.kind === "test-failure" ? { ...guess, kind } : guess, { ...setting, target })
        : undefined,
  };
}

export function diagnose(section: Section, find: Find): Diagnosis {
  switch (section.frame) {
    case "passed":
      return { failures: [] };
    case "lit":
    case "test":
      return { failures: diagnoseTest(section, find) };
    case "command":
      return diagnoseCommand(section, find);
    case "loose":
      return section.lines.length ? diagnoseLoose(section, find) : { failures: [] };
  }
}
