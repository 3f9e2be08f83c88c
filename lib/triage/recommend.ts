import { shortSha } from "./commit";
import { percent } from "./figures";
import {
  isRegression,
  type Action,
  type EndingKind,
  type IncidentClass,
  type IncidentState,
  type ReasonCode,
  type Recommendation,
} from "./verdict";

export const REVERT_PROBABILITY = 0.9;
/**
 * A commit at 90% is innocent one time in ten, and a probe is cheaper than that. So its rivals may share little more
 * than the one per cent that the ranker always leaves them.
 */
const NEGLIGIBLE_RIVALS = 0.012;
const OLD_AFTER_DAYS = 3;
const MANY_DEPENDANTS = 5;

export interface Situation {
  class: IncidentClass;
  state: IncidentState;
  /** The revert or fix that has landed, where it is known. */
  remedy: { kind: EndingKind; sha: string | null } | null;
  range: "known" | "incomplete" | "open";
  suspect: {
    sha: string;
    probability: number;
    /** The probability of all other commits together. */
    rivals: number;
    proof: "verified" | "confirmed" | null;
    /** Days from the commit to the latest failure. */
    ageDays: number;
    /** Later commits, not its own follow-ups, that change its files. */
    dependants: number;
    /** It only enables the failing test. */
    enablesTest: boolean;
  } | null;
  /** How many builds showed the failure. */
  sightings: number;
  /** A few builders showed it once each while most passed, which a flake does too. */
  scattered: boolean;
  /** Some builder's newest build shows it. */
  inNewestBuild: boolean;
  /** Every builder that shows it is staging, silent or flaky. */
  onlyUntrusted: boolean;
  /** What changed besides the commits, in words. */
  otherChanges: string[];
}

interface Finding {
  code: ReasonCode;
  text: string;
  wouldChange?: string;
}

function answer(action: Action, sha: string | null, findings: Finding[]): Recommendation {
  return {
    action,
    sha,
    reasons: findings.map(({ code, text }) => ({ code, text })),
    wouldChange: [...new Set(findings.flatMap(({ wouldChange }) => wouldChange ?? []))],
  };
}

const NOT_A_COMMIT: Partial<Record<IncidentClass, Finding>> = {
  flaky: {
    code: "flaky",
    text: "It comes and goes with no commit to explain it.",
    wouldChange: "Failing steadily, or a sharp onset after a long run of passes.",
  },
  infrastructure: {
    code: "infrastructure",
    text: "The machine failed, not the code. Tell the bot's owner.",
    wouldChange: "The same failure starting in one range on several workers.",
  },
  "stale-build": {
    code: "stale-build",
    text: "It passed after a clean build.",
    wouldChange: "Failing in a clean build.",
  },
};

function waiting({ state, remedy }: Situation): Finding {
  const wouldChange = "A failure in a build that has the change.";
  const commit = remedy?.sha ? ` in ${shortSha(remedy.sha)}` : "";
  if (remedy?.kind === "test-disabled") {
    const text = `The test was disabled${commit}, so the fault may still be there.`;
    return { code: "test-disabled", text, wouldChange: "The test running again." };
  }
  if (state === "ended")
    return { code: "ended", text: "It has ended; nothing is left to do.", wouldChange: "Failing again." };
  if (remedy?.kind === "reverted") return { code: "revert-landed", text: `A revert has landed${commit}.`, wouldChange };
  return { code: "fix-landed", text: `A fix has landed${commit}.`, wouldChange };
}

const BISECT = "A bisection that sees one commit fail and its parent pass.";

/** Why no commit is sure enough. */
function doubtsOfSuspect(situation: Situation): Finding[] {
  const { suspect, range, state, otherChanges } = situation;
  if (suspect?.proof) return [];
  if (range === "open") {
    const text = "No pass is known before the first failure, so nobody is blamed.";
    return [{ code: "open-range", text, wouldChange: "A passing build of an earlier commit." }];
  }
  const doubts: Finding[] = [];
  const doubt = (holds: boolean, code: ReasonCode, text: string, wouldChange = BISECT): unknown =>
    holds && doubts.push({ code, text, wouldChange });
  const unsure = !suspect || suspect.probability < REVERT_PROBABILITY;
  const best = suspect
    ? `The likeliest commit has ${percent(suspect.probability)}`
    : "No commit of the range is likely";
  doubt(state === "failing-after-revert", "outlived-revert", "It is still failing after the revert.");
  doubt(unsure, "no-likely-suspect", `${best}; a revert needs ${percent(REVERT_PROBABILITY)}.`);
  const rivals = suspect?.rivals ?? 0;
  doubt(!unsure && rivals > NEGLIGIBLE_RIVALS, "rival-suspects", `${best}, but others still share ${percent(rivals)}.`);
  doubt(
    !!suspect?.enablesTest,
    "exposed-by-enabling",
    "The commit enables the test, which may only expose an older fault.",
  );
  doubt(situation.class === "intermittent", "intermittent", "It fails only sometimes, so a pass clears no commit.");
  for (const change of otherChanges) doubt(unsure, "environment-changed", `Since the last pass, ${change}.`);
  doubt(
    unsure && range === "incomplete",
    "incomplete-range",
    "The range is the master's change list, which may lack commits.",
    "Git history for the branch.",
  );
  return doubts;
}

/** Why the failure itself is not sure enough. */
function doubtsOfFailure({ suspect, sightings, scattered, inNewestBuild, onlyUntrusted }: Situation): Finding[] {
  const verified = suspect?.proof === "verified";
  const doubts: (Finding | false)[] = [
    !verified &&
      sightings < 2 && { code: "seen-once", text: "It was seen only once.", wouldChange: "A second failing build." },
    !suspect?.proof &&
      sightings >= 2 &&
      scattered && {
        code: "seen-once",
        text: "Each failing builder showed it only once, and most builders pass. A flake can do that.",
        wouldChange: "A builder failing twice in a row.",
      },
    !verified &&
      !inNewestBuild && {
        code: "not-in-newest-build",
        text: "No builder's newest build shows it.",
        wouldChange: "A new build that gets as far as the failure.",
      },
    onlyUntrusted && {
      code: "untrusted-builders",
      text: "Only staging, silent or flaky builders show it.",
      wouldChange: "A failure on a production builder.",
    },
  ];
  return doubts.filter((doubt) => doubt !== false);
}

function grounds({ sightings }: Situation, { sha, proof, probability }: NonNullable<Situation["suspect"]>): Finding[] {
  const commit = shortSha(sha);
  if (proof === "verified")
    return [{ code: "verified-by-bisection", text: `A bisection saw ${commit} fail and its parent pass.` }];
  return [
    proof === "confirmed"
      ? { code: "confirmed-by-person", text: `A person confirmed ${commit}.` }
      : { code: "likely-suspect", text: `${commit} is the cause with probability ${percent(probability)}.` },
    { code: "seen-repeatedly", text: `${sightings} builds showed it.` },
    { code: "still-failing", text: "It is still there in the newest build." },
  ];
}

function costsOfReverting({ ageDays, dependants }: NonNullable<Situation["suspect"]>): Finding[] {
  const wouldChange = "No answer from the author, or their consent.";
  const costs: (Finding | false)[] = [
    ageDays >= OLD_AFTER_DAYS && {
      code: "old-change",
      text: `The change is ${Math.floor(ageDays)} days old.`,
      wouldChange,
    },
    dependants >= MANY_DEPENDANTS && {
      code: "much-depends-on-it",
      text: `${dependants} later commits change its files.`,
      wouldChange,
    },
  ];
  return costs.filter((cost) => cost !== false);
}

/** What to do about an incident, why, and what would change the answer. */
export function recommend(situation: Situation): Recommendation {
  const { suspect, state, remedy } = situation;
  if (!isRegression(situation.class)) return answer("not-a-commit", null, [NOT_A_COMMIT[situation.class] ?? []].flat());
  if (state === "ended" || state === "fix-landed") return answer("wait", remedy?.sha ?? null, [waiting(situation)]);
  const [ofSuspect, ofFailure] = [doubtsOfSuspect(situation), doubtsOfFailure(situation)];
  if (!suspect || ofSuspect.length > 0) return answer("bisect-first", null, [...ofSuspect, ...ofFailure]);
  const [ground, ...more] = grounds(situation, suspect);
  const named = ground ? [ground] : [];
  if (ofFailure.some(({ code }) => code !== "untrusted-builders"))
    return answer("bisect-first", null, [...ofFailure, ...named]);
  const costs = [...ofFailure, ...costsOfReverting(suspect)];
  if (costs.length > 0) return answer("ask-author", suspect.sha, [...costs, ...named]);
  const recommendation = answer("revert-now", suspect.sha, [...named, ...more]);
  return { ...recommendation, wouldChange: ["A fix or revert landing, or a pass with the commit in place."] };
}
