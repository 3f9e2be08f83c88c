import { createHash } from "node:crypto";
import type { Failure } from "./failure";
import { steady, type Finding } from "./formats/format";
import { fileName } from "./paths";
import { portableName } from "./stack/names";
import { TELLING_FRAMES } from "./stack/roles";
import { portableTest } from "./test-names";

/** Part of every signature, so that those made by different rules are never compared by mistake. */
const SIGNATURE_VERSION = 1;

/** In a stripped program these are often the only names left, and every bug has them. */
const ENTRY_POINT = /^(?:main|\w+(?:_main|Main))$/;

type Context = Pick<Failure, "stableTest" | "target" | "stacks" | "runningPass" | "programArguments">;

function testOf({ stableTest, target, programArguments }: Context): string {
  if (stableTest) return portableTest(stableTest);
  return target ? fileName(target).replace(/\.(?:o|obj|exe)$/, "") : steady(programArguments?.split(" ")[0] ?? "");
}

/** The first component that is not the one making the report. Without a stack, the test is the best guess. */
function callerOf({ reporter, file }: Finding, context: Context): string[] {
  const ownName = reporter?.split("::").at(-1);
  const frames = context.stacks[0]?.frames.filter(({ role }) => role === "component").slice(0, TELLING_FRAMES) ?? [];
  const isOwn = (name: string | null, path: string | null): boolean =>
    name?.split("::").at(-1) === ownName ||
    (reporter !== undefined && path !== null && fileName(path) === fileName(file ?? ""));
  const caller = frames.find((frame) => !isOwn(frame.function, frame.file))?.function;
  if (caller && !ENTRY_POINT.test(caller)) return [portableName(caller)];
  return [caller ?? "", context.runningPass ?? "", testOf(context)];
}

export function signatureOf(finding: Finding, context: Context): string {
  const scope = finding.within === "caller" ? callerOf(finding, context) : finding.within ? [testOf(context)] : [];
  const digest = createHash("sha256")
    .update([...finding.identity, ...scope].join("\n"))
    .digest("hex");
  return `${finding.kind}-${SIGNATURE_VERSION}-${digest.slice(0, 16)}`;
}
