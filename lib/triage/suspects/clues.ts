import type { Failure } from "@/lib/parse/failure";
import {
  backendsNamedIn,
  isGeneric,
  isWholeProgram,
  placeOf,
  projectNamedIn,
  projectsWithTestsLike,
  provokersOf,
  type Place,
} from "./layout";
import type { Evidence } from "./types";
import { createWordFinder, identifiersIn, type Words } from "./words";

/** More failures than this, or more text, tell nothing new and only cost time. */
const MAX_FAILURES = 50;
const MAX_LINES = 400;
const MAX_LINE_LENGTH = 1000;
const MAX_PHRASES = 100;
const MAX_FRAMES = 12;

export interface Mention {
  /** As people read it: "frame 6". */
  where: string;
  /** 1 for the place of the failure itself, less for what only stands near it. */
  weight: number;
}

export interface FileClue extends Place, Mention {
  line: number | null;
}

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

const PATH = /[\w.+/-]+(?:[:(]\d+)?/g;
const FILE_NAME = /\w\.(?:[chmsS]|cc|cpp|cxx|hpp|inc|def|td|mm|cu|cl|hip|ll|mir|mlir|test|py|cmake|txt|cfg|f90|yaml)$/;
const LIT_NAME = /::\s+(\S+)\s*(?:\(\d+ of \d+\))?$|^\W*[A-Z]+: [\w-]+::(\S+)/;
const LONE_NAME = /^(?:[>*-]+ +)?(?:[A-Z]+: +)?["`]?([\w.+/-]*\w)["`.,]?$/;
const NOT_A_TEST = /(?:^|\/)(?:lib|include|source|bin|CMakeFiles)\/(?!.*tests?\/)|\.(?:[oah]|obj|so|dll)$/;
const FIRST_FOLDER = /(?:^|\/)(?:lib|include|source|src|test|unittests|utils|cmake|tools|projects)\//g;

/** Drops the bot's own folders, whose names would pass for clues: `/b/sanitizer-x86_64/llvm/lib/IR/X.cpp`. */
function withoutBuildFolder(path: string): string {
  const start = [...path.matchAll(FIRST_FOLDER)].at(-1)?.index;
  if (start !== undefined) return path.slice(start).replace(/^\//, "");
  return path.startsWith("/") ? path.split("/").slice(-1).join("/") : path;
}

function phaseOf(text: string, failures: Failure[]): Clues["phase"] {
  if (failures.some(({ test }) => test !== null)) return "test";
  if (/CMake Error|ninja: error|No rule to make/.test(text)) return "configure";
  if (
    /\bld(?:\.\w+)?: |\bLNK\d|undefined (?:reference|symbol)|unresolved external|referenced from|multiple definition|duplicate symbol/i.test(
      text,
    )
  )
    return "link";
  if (/expected string not found|Assertion|LLVM ERROR|Sanitizer|runtime error|error in backend/.test(text))
    return "test";
  return /\berror(?: C\d+)?:|\bwarning(?: C\d+)?:/.test(text) ? "compile" : "test";
}

/** A failure's fields as lines, but for its frames, which are weighed one by one. */
function linesOf(failure: Failure): string[] {
  const { test, message, file, line, mismatch, command, target, runningPass, stacks, excerpt } = failure;
  const isBuild = test === null && target !== null;
  return [
    file && `${file}:${line ?? ""}`,
    message,
    mismatch?.pattern,
    mismatch?.nearest?.text,
    // A compiler's command line holds the same flags for every file.
    isBuild ? target : command,
    runningPass,
    ...(stacks.length > 0 || mismatch ? [] : excerpt.filter((text) => text !== command)),
  ].filter((text) => typeof text === "string");
}

function keepStronger<T extends Mention>(mentions: Map<string, T>, key: string, mention: T): void {
  if (mention.weight > (mentions.get(key)?.weight ?? 0)) mentions.set(key, mention);
}

class ClueCollector {
  readonly tests = new Map<string, Place>();
  readonly files = new Map<string, FileClue>();
  readonly identifiers = new Map<string, Mention>();
  readonly projects = new Set<string>();
  readonly testProjects = new Set<string>();
  readonly messages: string[] = [];

  addProject(text: string): void {
    const project = projectNamedIn(text);
    if (project) this.projects.add(project);
  }

  addFile(fullPath: string, line: number | null, mention: Mention): void {
    const path = withoutBuildFolder(fullPath);
    const weight = mention.weight * (isGeneric(path) ? 0.25 : 1);
    keepStronger(this.files, `${path}:${line}`, { ...placeOf(path), ...mention, weight, line });
  }

  addTest(fullPath: string, context: string): void {
    const project = projectNamedIn(context);
    if (project) this.testProjects.add(project);
    const path = withoutBuildFolder(fullPath);
    this.tests.set(path, placeOf(path));
  }

  addNames(text: string, mention: Mention): void {
    for (const name of identifiersIn(text)) keepStronger(this.identifiers, name, mention);
  }

  addFrames({ stacks }: Failure): void {
    for (const { frames } of stacks) {
      let depth = 0;
      for (const frame of frames.filter(({ role }) => role !== "plumbing").slice(0, MAX_FRAMES)) {
        const weight = frame.role === "generic" ? 0.2 : 1 / (1 + 0.4 * depth++);
        const mention = { where: `frame ${frame.index}`, weight };
        if (frame.file) this.addFile(frame.file, frame.line, mention);
        if (frame.function) this.addNames(frame.function, mention);
        if (frame.role === "component" && depth <= 3) this.messages.push(frame.function ?? "");
        if (frame.role === "component" && depth === 1) this.addProject(`${frame.file} ${frame.function}`);
      }
    }
  }

  addLine(text: string): void {
    const test = (LIT_NAME.exec(text) ?? LONE_NAME.exec(text))?.slice(1).find(Boolean);
    const weight = /included from|note:|instantiat|^\s*#\d/.test(text) ? 0.6 : 1;
    const mention = { where: "named in the failure", weight };
    if (test && !NOT_A_TEST.test(test)) return this.addTest(test, text);
    if (!isGeneric(text)) this.addProject(text);
    const prose = text.replace(PATH, (token) => {
      const [path = "", line] = token
        .replace(/(?:\.o|\.obj|\.+)$/, "")
        .replace(/CMakeFiles\/[^/]+\//, "")
        .split(/[:(]/);
      if (!FILE_NAME.test(path)) return path.startsWith("/") ? withoutBuildFolder(path) : token;
      if (placeOf(path).role === "test") this.addTest(path, path);
      else this.addFile(path, line ? Number(line) : null, mention);
      this.messages.push(placeOf(path).stem);
      return "";
    });
    this.messages.push(prose);
    this.addNames(prose, mention);
  }
}

export function findClues({ failures = [], text = "" }: Evidence): Clues {
  const sample = failures.slice(0, MAX_FAILURES);
  const lines = [...new Set([...text.split("\n"), ...sample.flatMap(linesOf)])]
    .slice(0, MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH).replaceAll("\\", "/").trim());
  const found = new ClueCollector();
  for (const failure of sample) {
    if (failure.test) found.addTest((failure.stableTest ?? failure.test).split(/ ?:: ?/).at(-1) ?? "", failure.test);
    found.addFrames(failure);
  }
  for (const line of lines) found.addLine(line);

  const wordsIn = createWordFinder();
  const tests = [...found.tests.values()].filter(({ path }) => !isWholeProgram(path));
  const files = [...found.files.values()];
  const testText = tests
    .map(({ topic, stem, name }) => [...topic, FILE_NAME.test(name) ? stem : name].join(" "))
    .join(" ");
  const message = found.messages.join(" ");
  const phase = phaseOf(lines.join("\n"), sample);
  const guessed = tests.flatMap(({ name }) => projectsWithTestsLike(name));
  const projects = [[...found.testProjects], [...found.projects], guessed].find(({ length }) => length > 0);
  const testWords = wordsIn(testText);
  const messageWords = wordsIn(message);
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
