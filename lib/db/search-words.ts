import { trim, uniq } from "es-toolkit";
import { Prisma } from "./generated/client";

const MAX_WORDS = 12;
/** What clings to a word copied from a message or a sentence: `foo()`, `a.cpp:`, `failed.` */
const CLINGING = [..."()[],.:;"];

/** In lower case, the longest first. Tools quote in different ways, so quotes part words as spaces do. */
export function wordsOf(query: string): string[] {
  const words = query
    .toLowerCase()
    .split(/[\s"'`‘’“”]+/)
    .map((word) => trim(word, CLINGING));
  return uniq(words.filter(Boolean))
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_WORDS);
}

const containing = (word: string) => `%${word.replace(/[\\%_]/g, "\\$&")}%`;

/** True where `holds` is for every word's LIKE pattern. */
export function everyWord(words: string[], holds: (pattern: string) => Prisma.Sql): Prisma.Sql {
  return words.length === 0 ? Prisma.sql`true` : Prisma.join(words.map(containing).map(holds), " AND ");
}
