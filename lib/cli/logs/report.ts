import type { ParseResult } from "@/lib/parse";
import type { Failure, Frame, Stack } from "@/lib/parse/failure";
import { counted } from "@/lib/triage/figures";

const MAX_FRAMES_SHOWN = 6;

const place = ({ file, line }: Pick<Frame, "file" | "line">): string => [file, line].filter(Boolean).join(":");

/** Without plumbing, and with the frame that points at a component marked. */
function describeStack({ title, frames }: Stack): string[] {
  const meaningful = frames.filter(({ role }) => role !== "plumbing");
  const component = meaningful.findIndex(({ role }) => role === "component");
  const shown = meaningful.filter(
    (_, index) => index < 2 || (index >= component && index < component + MAX_FRAMES_SHOWN),
  );
  const rows = shown.map((frame) =>
    `  ${frame === meaningful[component] ? ">" : " "} #${frame.index} ${frame.function}  ${place(frame)}`.trimEnd(),
  );
  const hidden = frames.length - shown.length;
  return [`${title}:`, ...rows, ...(hidden ? [`    (${counted(hidden, "frame")} not shown)`] : [])];
}

function describeFailure(failure: Failure): string {
  const { kind, recognised, stableTest, target, mismatch, runLine, log } = failure;
  const fields: [string, string | null | undefined][] = [
    ["at", place(failure)],
    ["expected", mismatch?.pattern],
    ["from", mismatch?.scanningFrom && `${mismatch.scanningFrom.text}  (input line ${mismatch.scanningFrom.line})`],
    ["nearest", mismatch?.nearest && `${mismatch.nearest.text}  (input line ${mismatch.nearest.line})`],
    ["pass", failure.runningPass],
    [runLine ? `RUN ${runLine}` : "command", failure.command ?? failure.programArguments],
    ["log", `line ${log.cause}`],
    ["signature", failure.signature],
  ];
  const body = [
    failure.message,
    ...fields.flatMap(([name, value]) => (value ? `${name.padEnd(10)} ${value}` : [])),
    ...failure.stacks.flatMap(describeStack),
    ...(recognised ? [] : failure.excerpt.map((line) => `| ${line}`)),
  ];
  const heading = [recognised ? kind : `${kind} (unrecognised)`, stableTest ?? target].filter(Boolean).join("  ");
  return [heading, ...body.map((line) => `  ${line}`)].join("\n");
}

function describeCaps({ failures, details, longLines, outputLines }: ParseResult["capped"]): string[] {
  return [
    failures && `${counted(failures, "more failure")} not listed.`,
    details && `${counted(details, "failure")} kept only the top of the stack and the excerpt.`,
    longLines && `${counted(longLines, "long line")} shortened.`,
    outputLines && `${counted(outputLines, "line")} of very long test output not read.`,
  ].flatMap((note) => note || []);
}

export function describeLog(name: string, { failures, lineCount, capped }: ParseResult): string {
  const causes = new Set(failures.map(({ signature }) => signature)).size;
  const found = failures.length ? counted(failures.length, "failure") : "no failures";
  const heading = `${name}: ${found}${causes < failures.length ? ` with ${counted(causes, "cause")}` : ""} in ${counted(lineCount, "line")}`;
  return [heading, ...failures.map(describeFailure), ...describeCaps(capped)].join("\n\n");
}
