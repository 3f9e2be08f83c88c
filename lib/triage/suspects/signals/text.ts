import type { Profile } from "../profile";
import type { Range } from "../range";
import { specificity, type Words } from "../words";
import { quoted, speaksFor, strongest, type Finding } from "./signal";

/** Each further shared word counts this much less than the one before: words come in clusters. */
const FADE = 0.6;
const DAMPING = 0.85;
const USUAL_WORD_COUNT = 30;
/** Shorter words turn up inside others by chance. */
const SHORTEST_PHRASE = 6;

const bitsIn = (places = 0): number => places.toString(2).replaceAll("0", "").length;

const rarityOf = (word: string, { rarity }: Range): number =>
  specificity(word) * rarity(word, ({ words }) => words.has(word));

function sharedWords(wanted: Words, { words }: Profile, range: Range, subject: string): Finding | undefined {
  const shared = [...wanted.keys()]
    .filter((word) => words.has(word))
    .map((word) => ({ word, worth: bitsIn(words.get(word)) ** 0.25 * rarityOf(word, range) }))
    .sort((a, b) => b.worth - a.worth || b.word.length - a.word.length || a.word.localeCompare(b.word));
  if (shared.length === 0) return undefined;
  // Long texts share words by chance.
  const chance = Math.sqrt(1 + (wanted.size * words.size) / USUAL_WORD_COUNT ** 2);
  const total = shared.reduce((sum, { worth }, index) => sum + worth * FADE ** index, 0);
  const spellings = shared.slice(0, 10).map(({ word }) => wanted.get(word) ?? word);
  const isPart = (word: string): boolean =>
    spellings.some((other) => other.length > word.length && other.toLowerCase().includes(word.toLowerCase()));
  const told = spellings.filter((word) => !isPart(word));
  return {
    strength: 2 * (total / chance) ** DAMPING,
    reason: `shares words with ${subject}: ${told.slice(0, 3).map(quoted).join(", ")}`,
  };
}

function sharedName(
  profile: Profile,
  { clues, rarity }: Range,
  verb: string,
  namesOf: (profile: Profile) => Set<string>,
): Finding | undefined {
  return strongest(
    [...namesOf(profile)].flatMap((name) => {
      const mention = clues.identifiers.get(name);
      if (!mention) return [];
      const strength = mention.weight * rarity(`${verb} ${name}`, (other) => namesOf(other).has(name));
      return [{ strength, reason: `${verb} ${quoted(name)}, ${mention.where}` }];
    }),
  );
}

export const nameInDiff = speaksFor(
  (profile, range) => sharedName(profile, range, "its changed lines hold", ({ diffNames }) => diffNames),
  1.5,
);

export const nameSignals = {
  changesFunction: speaksFor((profile, range) => sharedName(profile, range, "changes", (it) => it.hunkNames), 1.5),
};

export const wordSignals = {
  mentionsName: speaksFor((profile, range) =>
    sharedName(profile, range, "its message mentions", ({ messageNames }) => messageNames),
  ),

  testWords: speaksFor((profile, range) => sharedWords(range.clues.testWords, profile, range, "the test's name")),

  messageWords: speaksFor((profile, range) => sharedWords(range.clues.messageWords, profile, range, "the failure")),

  wholeTestName: speaksFor(({ words }, { clues }) =>
    strongest(
      clues.tests.map(({ nameWords }) => ({
        strength: (2 * nameWords.filter((word) => words.has(word)).length) / (nameWords.length + 1),
        reason: null,
      })),
    ),
  ),

  /** `longdouble` from a test's name, in a message that says "long double". */
  phrase: speaksFor(({ letters, words }, { clues, rarity }) =>
    strongest(
      clues.phrases
        .filter(([word]) => word.length >= SHORTEST_PHRASE && !words.has(word) && letters.includes(word))
        .map(([word, spelling]) => ({
          strength: specificity(word) * rarity(`phrase ${word}`, (other) => other.letters.includes(word)),
          reason: `has ${quoted(spelling)} from the failure, spelt another way`,
        })),
    ),
  ),
};
