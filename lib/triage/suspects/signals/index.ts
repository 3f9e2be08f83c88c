import type { Profile } from "../profile";
import type { Range } from "../range";
import { diffSignals } from "./diff";
import { kindSignals } from "./kind";
import { fileSignals, folderSignals } from "./places";
import { notBuilt, reachSignals } from "./reach";
import type { Finding } from "./signal";
import { nameSignals, wordSignals } from "./text";

/** Their weights are fitted to history by bench/eval/fit.ts. */
export const FITTED_SIGNALS = {
  ...nameSignals,
  ...fileSignals,
  ...folderSignals,
  ...wordSignals,
  ...reachSignals,
  ...kindSignals,
};

/** The most direct come first, and so do their reasons. */
const SIGNALS = { ...nameSignals, ...fileSignals, ...diffSignals, ...FITTED_SIGNALS, notBuilt };

const ENTRIES = Object.entries(SIGNALS);

/** What each signal that holds says of a commit, with the weight that it is declared with. */
export function findingsOf(profile: Profile, range: Range): (Finding & { name: string; weight: number })[] {
  const findings = ENTRIES.flatMap(([name, { weight, overrules, find }]) => {
    const finding = find(profile, range);
    return finding ? [{ name, weight, overrules, ...finding }] : [];
  });
  return findings.some(({ overrules }) => overrules) ? findings.filter(({ weight }) => weight < 0) : findings;
}
