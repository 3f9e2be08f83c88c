import type { Failure } from "@/lib/parse/failure";
import { isGeneric } from "./components";
import { placeOf, type Place } from "./layout";
import { projectNamedIn } from "./projects";
import { identifiersIn } from "./words";

export interface Mention {
  /** As people read it: "frame 6". */
  where: string;
  /** 1 for the place of the failure itself, less for what only stands near it. */
  weight: number;
}

export interface FileClue extends Place, Mention {
  line: number | null;
}

const MAX_FRAMES = 12;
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

function keepStronger<T extends Mention>(mentions: Map<string, T>, key: string, mention: T): void {
  if (mention.weight > (mentions.get(key)?.weight ?? 0)) mentions.set(key, mention);
}

/** Gathers the tests, files, names and projects that frames and lines of output mention. */
export class Mentions {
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
      if (!FILE_NAME.test(path)) {
        const shortened = path.startsWith("/") ? withoutBuildFolder(path) : token;
        return placeOf(shortened).role === "test" ? "" : shortened;
      }
      if (placeOf(path).role === "test") this.addTest(path, path);
      else this.addFile(path, line ? Number(line) : null, mention);
      this.messages.push(placeOf(path).stem);
      return "";
    });
    this.messages.push(prose);
    this.addNames(prose, mention);
  }
}
