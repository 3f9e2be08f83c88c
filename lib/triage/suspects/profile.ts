import type { ChangedFile, CommitFacts } from "../commit";
import { backendsNamedIn, placeOf, type Place } from "./layout";
import type { CommitDiff, FileDiff } from "./types";
import { identifiersIn, type WordPlaces } from "./words";

/** A sweeping commit shares words with everything; its first files and paragraphs say enough. */
const FILES_FOR_WORDS = 100;
const BODY_FOR_WORDS = 600;

export type PlacedFile = Place & ChangedFile & { diff: FileDiff | undefined };

/** A commit, taken apart once for all the signals. */
export interface Profile {
  commit: CommitFacts;
  files: PlacedFile[];
  /** Sources and headers, tests aside. */
  code: PlacedFile[];
  tests: PlacedFile[];
  codeFolders: Set<string>;
  /** Null stands for files outside the known projects. */
  projects: (string | null)[];
  backends: Set<string>;
  /** Of three texts: the title, the paths and the rest. */
  words: WordPlaces;
  /** The same text in lower case, with nothing between its words. */
  letters: string;
  hunkNames: Set<string>;
  messageNames: Set<string>;
  diffNames: Set<string>;
}

export function profileOf(
  commit: CommitFacts,
  diff: CommitDiff | undefined,
  placeWords: (texts: string[]) => WordPlaces,
): Profile {
  const diffs = new Map(diff?.files.map((file) => [file.path, file]));
  const files = commit.files.map((file) => Object.assign(placeOf(file.path), file, { diff: diffs.get(file.path) }));
  const code = files.filter(({ role }) => role === "source" || role === "header");
  const body = commit.body.slice(0, BODY_FOR_WORDS);
  const paths = files.slice(0, FILES_FOR_WORDS).map(({ topic, stem }) => `${topic.join(" ")} ${stem}`);
  const texts = [commit.subject, paths.join(" "), `${body} ${commit.hunks.slice(0, FILES_FOR_WORDS).join(" ")}`];
  return {
    commit,
    files,
    code,
    tests: files.filter(({ role }) => role === "test"),
    codeFolders: new Set(code.flatMap(({ topic }) => topic)),
    projects: files.length > 0 ? [...new Set(files.map(({ project }) => project))] : [null],
    backends: new Set([...backendsNamedIn(commit.subject), ...code.flatMap(({ backend }) => backend ?? [])]),
    words: placeWords(texts),
    letters: texts
      .join("")
      .toLowerCase()
      .replace(/[^a-z]+/g, ""),
    hunkNames: identifiersIn(commit.hunks.join(" ")),
    messageNames: identifiersIn(`${commit.subject} ${body}`),
    diffNames: new Set(diff?.identifiers),
  };
}
