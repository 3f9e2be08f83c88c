import type { Failure, FailureKind } from "@/lib/parse/failure";
import { isWholeProgram, provokersOf } from "./components";
import { backendsNamedIn, type Place } from "./layout";
import { Mentions, type FileClue, type Mention } from "./mentions";
import { projectsWithTestsLike } from "./projects";
import type { Evidence } from "./types";
import { wordsIn, type Words } from "./words";

/** More failures than this, or more text, tell nothing new and only cost time. */
const MAX_FAILURES = 50;
const MAX_LINES = 400;
const MAX_LINE_LENGTH = 1000;
const MAX_PHRASES = 100;
/** Not the case of a unit test, as in `Suite.Case`. */
const EXTENSION = /\.(?:[a-z]\w{0,4}|S)$/;

/** What the evidence names. */
export interface Clues {
  tests: (Place & { nameWords: string[] })[];
  files: FileClue[];
  identifiers: Map<string, Mention>;
  testWords: Words;
  messageWords: Words;
  /** The first of those words, to be sought inside others. */
  phrases: [string, string][];
  projects: string[];
  /** A crash in a library, or a test's extension, only hints at the project that is at fault. */
  projectsAreSure: boolean;
  /** The paths of code that is known to lead to such a message. */
  provokers: RegExp[];
  /** A program that the compiler built misbehaves. */
  wholeProgram: boolean;
  backends: Set<string>;
  /** The project failed to compile, link or configure, so no test ran. */
  phase: "compile" | "link" | "configure" | "test";
}

const PHASE_OF_KIND: Partial<Record<FailureKind, Clues["phase"]>> = {
  "configure-error": "configure",
  "compile-error": "compile",
  "link-error": "link",
};

/** For text that the parser does not know. The first that matches counts. */
const PHASE_MARKS: [Clues["phase"], RegExp][] = [
  ["configure", /CMake Error|ninja: error|No rule to make/],
  ["link", /\bld(?:\.\w+)?: |\bLNK\d|undefined (?:reference|symbol)|unresolved external|referenced from/i],
  ["test", /expected string not found|Assertion|LLVM ERROR|Sanitizer|runtime error|error in backend/],
  ["compile", /\b(?:error|warning)(?: C\d+)?:/],
];

function phaseOf(text: string, failures: Failure[]): Clues["phase"] {
  if (failures.some(({ test }) => test !== null)) return "test";
  const known = failures.find(({ recognised }) => recognised);
  return (known ? PHASE_OF_KIND[known.kind] : PHASE_MARKS.find(([, mark]) => mark.test(text))?.[0]) ?? "test";
}

/** A failure's fields as lines, but for its frames, which are weighed one by one. */
function linesOf(failure: Failure): string[] {
  const { test, message, file, line, mismatch, command, target, runningPass, stacks, excerpt } = failure;
  const isBuild = test === null && target !== null;
  return [
    file && `${file}:${line ?? ""}`,
    // Where nothing was recognised, the message may be ours and not the tool's.
    failure.recognised && message,
    mismatch?.pattern,
    mismatch?.nearest?.text,
    // A compiler's command line holds the same flags for every file.
    isBuild ? target : command,
    runningPass,
    ...(stacks.length > 0 || mismatch ? [] : excerpt.filter((text) => text !== command)),
  ].filter((text) => typeof text === "string");
}

export function findClues({ failures = [], text = "" }: Evidence): Clues {
  const sample = failures.slice(0, MAX_FAILURES);
  const lines = [...new Set([...text.split("\n"), ...sample.flatMap(linesOf)])]
    .slice(0, MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).replaceAll("\\", "/").trim());
  const found = new Mentions();
  for (const failure of sample) {
    if (failure.test) found.addTest((failure.stableTest ?? failure.test).split(/ ?:: ?/).at(-1) ?? "", failure.test);
    found.addFrames(failure);
  }
  for (const line of lines) found.addLine(line);

  const tests = [...found.tests.values()].filter(({ path }) => !isWholeProgram(path));
  const files = [...found.files.values()];
  const testText = tests.map(({ topic, name }) => [...topic, name.replace(EXTENSION, "")].join(" ")).join(" ");
  const message = found.messages.join(" ");
  const phase = phaseOf(lines.join("\n"), sample);
  const guessed = tests.flatMap(({ name }) => projectsWithTestsLike(name));
  const projects = [[...found.testProjects], [...found.projects], guessed].find(({ length }) => length > 0);
  const testWords = wordsIn(testText);
  // A RUN line repeats the test's name, which is no more evidence for being said twice.
  const messageWords = new Map([...wordsIn(message)].filter(([word]) => !testWords.has(word)));
  return {
    tests: tests.map((test) => ({ ...test, nameWords: [...wordsIn(test.stem).keys()] })),
    files,
    identifiers: found.identifiers,
    testWords,
    messageWords,
    phrases: [...testWords, ...messageWords].slice(0, MAX_PHRASES),
    projects: [...new Set(projects)],
    projectsAreSure: found.testProjects.size > 0 || phase !== "test",
    provokers: provokersOf(lines.join("\n")),
    wholeProgram: tests.length < found.tests.size,
    backends: backendsNamedIn(`${testText} ${files.map(({ backend }) => backend).join(" ")}`),
    phase,
  };
}
