import { createHash } from "node:crypto";
import type { FailureKind } from "@/lib/parse/failure";
import { RANK } from "@/lib/parse/formats/format";
import { signatureOf } from "@/lib/parse/signature";
import type { Breakage, Key } from "./types";

const DAY_MS = 86_400_000;

function infraSignature(cause: string): string {
  const nowhere = { stableTest: null, target: null, stacks: [], runningPass: null, programArguments: null };
  return signatureOf({ kind: "infra", rank: RANK.machine, message: cause, identity: [cause] }, nowhere);
}

const STRAINS = new Set([infraSignature("out of memory"), infraSignature("no output")]);
const FAILED_FETCH = infraSignature("fetch failed");

/** A hang or an out-of-memory kill, which a commit can cause as well as a machine. */
export const isStrain = ({ signature }: Key): boolean => STRAINS.has(signature);

export const isMachineFault = (key: Key): boolean => key.kind === "infra" && !isStrain(key);

/** Failures that do not come and go by chance. */
export const isDeterministic = (kind: FailureKind): boolean =>
  kind === "compile-error" || kind === "link-error" || kind === "configure-error";

/**
 * What a failure is compared with: all others of its signature. A machine's fault is compared only with those of the
 * same day and, unless it is the network's, the same builder.
 */
export function unitOf(key: Key, { builderId, firstFailure }: Breakage): string {
  if (!isMachineFault(key)) return key.signature;
  const day = Math.floor(firstFailure.time / DAY_MS);
  return `${key.signature} day ${day}${key.signature === FAILED_FETCH ? "" : ` builder ${builderId}`}`;
}

/** Finds the symptoms without a range that share a test. */
export const testUnit = (test: string): string => `test ${createHash("md5").update(test).digest("hex")}`;
