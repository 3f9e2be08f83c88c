import type { Find, Found } from "./findings";
import { UNKNOWN_DEATH } from "./formats/crash";
import { RANK } from "./formats/format";

const SANITIZERS = new Set(["asan", "lsan", "ubsan", "msan", "tsan", "hwasan"]);
export const isSanitizer = (kind: string): boolean => SANITIZERS.has(kind);

export interface Circumstances {
  test?: string;
  command?: string;
}

const NEGATED = /(?:^|[\s/\\'"])not(?:\.exe)?['"]? /;
const EXPECTS_REPORT = /Sanitizer|runtime error|^#\d|LLVM ERROR|Assertion|UNREACHABLE|Stack dump|omptarget|space left/;

/** Some tests provoke a report in order to check it. If that check fails, the report is not the fault. */
function isProvoked(report: Found, check: Found, { test = "", command = "" }: Circumstances): boolean {
  const { directive, pattern } = check.mismatch ?? {};
  if (EXPECTS_REPORT.test(pattern ?? "") && !directive?.endsWith("-NOT")) return true;
  if (isSanitizer(report.kind))
    return /^[^:]*(?:Sanitizer|[uU][bB][sS]an|cfi)|compiler-rt\/test\//.test(`${test}:${check.file}`);
  if (command.includes("--crash")) return true;
  return (report.kind === "fatal-error" || report.kind === "offload") && NEGATED.test(command);
}

/** A test that sends stderr into FileCheck hides a program's death in the input that FileCheck quotes. */
export function withQuotedReports(findings: Found[], find: Find, circumstances: Circumstances): Found[] {
  return findings.flatMap((check) => {
    const quoted = find(check.quoted ?? []).filter(({ rank, kind }) => rank <= RANK.crashDump && kind !== "gtest");
    const [first] = quoted;
    return first && !isProvoked(first, check, circumstances) ? [...quoted, check] : [check];
  });
}

/** The cause among what one test or command reported, with the stack and the arguments from the dump that it set off. */
export function rootCause(findings: Found[], { command = "" }: Circumstances): Found | undefined {
  // Under `not`, a compiler's errors are what the test wants.
  const isWanted = ({ kind }: Found): boolean =>
    (kind === "compile-error" || kind === "link-error") && NEGATED.test(command);
  const rankOf = (finding: Found): number => (isWanted(finding) ? RANK.hint : finding.rank);
  const cause = findings.reduce((best, next) => (best && rankOf(best) <= rankOf(next) ? best : next), findings[0]);
  if (!cause || cause.rank === RANK.machine || cause.rank > RANK.signal || cause.kind === "gtest") return cause;
  const dumps = findings.filter((finding) => finding.follows);
  const signal = findings.find(
    ({ rank, kind, message }) => rank === RANK.signal && kind === "crash" && message !== UNKNOWN_DEATH,
  );
  const detail = <Key extends keyof Found>(key: Key): Found[Key] | undefined =>
    cause[key] ?? dumps.find((dump) => dump[key])?.[key];
  return {
    ...cause,
    message: cause.message === UNKNOWN_DEATH && signal ? signal.message : cause.message,
    stacks: cause.stacks?.length ? cause.stacks : dumps.find(({ stacks }) => stacks?.length)?.stacks,
    programArguments: detail("programArguments"),
    runningPass: detail("runningPass"),
  };
}

const MAX_LINES_APART = 40;
const END_OF_COMMAND =
  /^(?:\d+ (?:warnings? and \d+ )?errors? generated|compilation terminated|collect2: |\S+ error: linker command)/;

function isSameCommand(lead: Found, last: Found, next: Found, hasDump: boolean): boolean {
  const numberAt = ({ lines }: Found, index: number): number => lines[index]?.number ?? 0;
  const isNear = numberAt(next, next.at) - numberAt(last, last.end - 1) <= MAX_LINES_APART;
  if (lead.rank === RANK.diagnostic && next.rank === RANK.diagnostic) {
    const hasEnded =
      last.lines === next.lines && next.lines.slice(last.at, next.at).some(({ text }) => END_OF_COMMAND.test(text));
    return lead.kind === next.kind && !hasEnded && !(lead.unit && next.unit && lead.unit !== next.unit);
  }
  if (next.rank >= RANK.hint && lead.rank === RANK.diagnostic) return true;
  // A stack by itself belongs to the report before it, however much a person wrote between them.
  if (next.stacks && next.rank >= RANK.signal && lead.rank <= RANK.crashDump) return true;
  if (next.follows && next.kind === lead.kind && lead.rank === RANK.report && next.rank === RANK.crashDump) return true;
  if (lead.rank === RANK.machine || next.rank === RANK.machine) return isNear;
  if (next.follows)
    return isNear && !(hasDump && next.stacks?.length && next.rank === RANK.crashDump && next.kind === "crash");
  if (next.rank !== RANK.report || lead.rank > RANK.signal) return isNear;
  return isNear && lead.kind === "crash" && isSanitizer(next.kind);
}

/** Where nothing frames them, tells the findings of one command from those of the next. */
export function byCommand(findings: Found[]): Found[][] {
  const groups: { members: Found[]; lead: Found; hasDump: boolean }[] = [];
  for (const next of findings) {
    let group = groups.at(-1);
    const last = group?.members.at(-1);
    if (!group || !last || !isSameCommand(group.lead, last, next, group.hasDump)) {
      groups.push((group = { members: [], lead: next, hasDump: false }));
    }
    group.members.push(next);
    if (next.rank < group.lead.rank) group.lead = next;
    group.hasDump ||= next.kind === "crash" && Boolean(next.stacks?.length);
  }
  return groups.map(({ members }) => members);
}
