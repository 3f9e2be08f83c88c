import { createHash } from "node:crypto";
import type { FailureKind } from "@/lib/parse/failure";
import type { Breakage, Key } from "./types";

const DAY_MS = 86_400_000;
const STRAIN = /without output|timed out: \d+ seconds|out of memory|\bkilled\b|cannot allocate memory|bad_alloc/i;
const NETWORK = /\b(?:fetch|clone|resolve host|unable to access|remote end|early eof|rpc failed)\b/i;

/** A hang or an out-of-memory kill, which a commit can cause as well as a machine. */
export const isStrain = ({ kind, message }: Key): boolean => kind === "infra" && STRAIN.test(message);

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
  return `${key.signature} day ${day}${NETWORK.test(key.message) ? "" : ` builder ${builderId}`}`;
}

/** Finds the symptoms without a range that share a test. */
export const testUnit = (test: string): string => `test ${createHash("md5").update(test).digest("hex")}`;
