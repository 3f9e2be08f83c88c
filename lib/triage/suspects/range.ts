import { findClues, type Clues } from "./clues";
import { profileOf, type Profile } from "./profile";
import type { DiffFacts, SuspectsQuery } from "./types";
import { createWordPlacer } from "./words";

/** A short range cannot show what is rare, so each is padded with this many commits that have a trait this often. */
const PADDING = { commits: 10, share: 0.05 };
/** Keeps a long range from making every shared word decisive. */
const RAREST = 0.02;

/** The evidence and the candidates, as the signals see them. */
export interface Range {
  clues: Clues;
  profiles: Profile[];
  builtProjects: string[];
  coChange: DiffFacts["coChange"];
  /** From 0 to 1: how few of the other candidates share a trait. `key` names the trait. */
  rarity: (key: string, has: (profile: Profile) => boolean) => number;
}

export function studyRange({ evidence, candidates, diffs, projects = [] }: SuspectsQuery): Range {
  const placeWords = createWordPlacer();
  const profiles = candidates.map((commit) => profileOf(commit, diffs?.commits.get(commit.sha), placeWords));
  const known = new Map<string, number>();
  function rarity(key: string, has: (profile: Profile) => boolean): number {
    let value = known.get(key);
    if (value === undefined) {
      const others = Math.max(0, profiles.filter(has).length - 1);
      const share = (others + PADDING.commits * PADDING.share) / (profiles.length - 1 + PADDING.commits);
      known.set(key, (value = Math.log(Math.max(share, RAREST)) / Math.log(RAREST)));
    }
    return value;
  }
  return {
    clues: findClues(evidence),
    profiles,
    builtProjects: projects,
    coChange: diffs?.coChange ?? new Map<string, never>(),
    rarity,
  };
}
