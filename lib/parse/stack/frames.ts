import { fileName, lineNumber, readLocation, repositoryPath, type Location } from "../paths";
import { readableName } from "./names";
import type { UnjudgedFrame } from "./roles";

interface Parts {
  name?: string;
  location?: Location | null;
  module?: string;
}

/** Cuts `text` at the last `separator`. */
function splitAtLast(text: string, separator: string): [string, string | undefined] {
  const at = text.includes(separator) ? text.lastIndexOf(separator) : -1;
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}

/** Where the path that ends a frame begins. It may hold blanks, and so may the name before it. */
function startOfPath(text: string): number {
  const drive = text.includes("\\") ? text.lastIndexOf(":\\") - 1 : -1;
  if (drive >= 0 && (drive === 0 || text[drive - 1] === " ")) return drive;
  const root = text.lastIndexOf(" /") + 1;
  return root && !/[)>]/.test(text.slice(root)) ? root : text.lastIndexOf(" ") + 1;
}

function withoutModule(text: string): [string, string | undefined] {
  if (!text.endsWith(")")) return [text, undefined];
  if (text.endsWith("(<unknown module>)")) return [splitAtLast(text, "(")[0], undefined];
  const [before, offset = ""] = splitAtLast(text, "+0x");
  if (!/^[\da-f]+\)$/i.test(offset)) return [text, undefined];
  const drive = before.search(/\(\w:[\\/]/);
  const start = drive < 0 ? before.lastIndexOf("(") : drive;
  return [before.slice(0, Math.max(start, 0)), before.slice(start + 1).replace(/:\w+$/, "")];
}

/** LLVM's handler and the sanitizers: a name, then a source location, a module or both. */
function symbolizerParts(text: string): Parts {
  const [described, module] = withoutModule(text.endsWith(")") ? splitAtLast(text, " (BuildId: ")[0] : text);
  const rest = described.trimEnd();
  const start = startOfPath(rest);
  const path = rest.slice(start);
  const name = rest.slice(0, start);
  if (path.startsWith("<null>") || path.startsWith("??:")) return { name, module };
  const location = readLocation(path);
  if (location) return { name, location, module };
  const isFile = start > 0 && !/[)>]$| 0x/.test(path) && /[\\/]|\.(?:[cho]|cc|cpp)$/.test(path);
  return isFile ? { name, module, location: { file: repositoryPath(path), line: null } } : { name: rest, module };
}

/** gdb and lldb: a name with the values of its arguments, then `at file:line` or `from module`. */
function debuggerParts(text: string): Parts {
  const [name, at] = splitAtLast(text.replace(/(?: \[(?:opt|inlined|artificial)\]){1,3}$/, ""), " at ");
  const location = readLocation(at ?? "");
  if (location) return { name: withoutValues(name), location };
  const [call, module] = splitAtLast(text, ") from ");
  return { name: withoutValues(call), module };
}

/** Values may hold any bracket, so they are cut off and not balanced. */
const withoutValues = (call: string): string => call.replace(/\(\w+=.*/, "");

function lldbParts(text: string): Parts {
  const [module, call = ""] = text.split(/`(.*)/);
  return { ...debuggerParts(call.split(" [inlined] ").at(-1) ?? ""), module };
}

/** LLVM without a symbolizer, and Apple's crash reports, which may add the place. */
function darwinParts(text: string): Parts {
  const [, offset, place = ""] = /( \+ \d+) \(([^()]+)\)$/.exec(text) ?? [];
  return offset ? { name: splitAtLast(text, " (")[0], location: readLocation(place) } : { name: text };
}

/** `backtrace_symbols`: `module(symbol+0x1f) [0x7f…]` */
function glibcParts(text: string): Parts {
  const [, module, name] = /^([^\s([]+)(?:\(([^+)]*))?/.exec(text) ?? [];
  return { module, name };
}

function windowsParts(text: string): Parts {
  const [, file, line] = /, (\w:[^,]+), line (\d+)/.exec(text) ?? [];
  return {
    name: /(?:^|, )([^,]{1,500})\(\) \+ 0x/.exec(text)?.[1],
    module: /^([^,]+\.(?:exe|dll))\(0x/i.exec(text)?.[1],
    location: file ? { file: repositoryPath(file), line: lineNumber(line) } : null,
  };
}

/** Each matches up to where its reader takes over. The groups are the frame's number and its module. */
const LAYOUTS: [RegExp, (rest: string) => Parts][] = [
  // gdb alone both pads an address with zeros and follows it with `in`, but for Darwin's sanitizers.
  [/^#(\d+) 0x(?:[1-9a-f][\da-f]* in|[\da-f]+(?! in ))(?= |$)/, symbolizerParts],
  [/^#(\d+) {1,3}(?:0x[\da-f]+ in )?(?=(?!0x)\S.*? \((?:\)|\w+(?:@entry)?=))/, debuggerParts],
  [/^#(\d+) +0x[\da-fA-F]+(?: +in | |$)/, symbolizerParts],
  [/^#(\d+) (?=\S.*(?:\+0x[\da-f]+\)|:\d+|BuildId: \w+\))$)/, symbolizerParts],
  [/^#(\d+) +<signal handler called>/, () => ({ name: "__restore_rt" })],
  [/^(?:\* )?frame #(\d+): (?:0x[\da-f]+ ?)?/, lldbParts],
  [/^(\d+) +(\S+) +0x[\da-f]{8,16}(?= |$)/, darwinParts],
  [/^(?=[^\s(]+(?:\([^\s)]*\))? ?\[0x[\da-f]+\]$)/, glibcParts],
  [/^0x[\dA-F]{8,16}(?: \(0x[\dA-Fx ]+\))?, /, windowsParts],
];

const ANY_LAYOUT = new RegExp(LAYOUTS.map(([layout]) => layout.source).join("|"));

export const looksLikeFrame = (text: string): boolean => ANY_LAYOUT.test(text);

/** `position` numbers the frames of tools that do not. */
export function readFrame(text: string, position: number): UnjudgedFrame | null {
  for (const [layout, partsOf] of LAYOUTS) {
    const head = layout.exec(text);
    if (!head) continue;
    const { name = "", location, module = head[2] } = partsOf(text.slice(head[0].length).trim());
    const symbol = name.includes("+") ? name.trim().replace(/(?: \+ \d+|\+0x[\da-f]+)$/, "") : name.trim();
    const isNameless = /^(?:\?\?|\w:\\|0x|<null>|<unknown>|___lldb_unnamed|$)/.test(symbol);
    return {
      index: head[1] ? Number(head[1].slice(0, 9)) : position,
      function: (!isNameless && readableName(symbol).slice(0, 300)) || null,
      file: location?.file ?? null,
      line: location?.line ?? null,
      module: module ? fileName(module) : null,
      isAtEntry: name.endsWith(" + 0"),
    };
  }
  return null;
}
