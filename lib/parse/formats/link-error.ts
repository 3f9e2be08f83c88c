import { endOfRun } from "../scan/line";
import { readableName } from "../stack/names";
import { RANK, steady, type Finding, type Rule } from "./format";

const LINKER = String.raw`(?:\S*[\\/])?(?:[\w.]+-){0,4}(?:ld(?:64)?(?:\.(?:lld|gold|bfd))?|lld(?:-link)?|mold|nvlink)(?:-\d+)?(?:\.exe)?`;

function linkError(message: string, ...identity: string[]): Finding {
  return { kind: "link-error", rank: RANK.diagnostic, message, identity };
}

/** Linkers differ in how they spell parameters, and Darwin puts an underscore before C names. */
function symbolError(problem: "undefined" | "duplicate", message: string, symbol = ""): Finding {
  const name = readableName(symbol.replace(/^__declspec\(\w+\) |^__imp_/, "")).replace(/^_+/, "");
  return linkError(message, problem, name);
}

const problemIn = (words = ""): "undefined" | "duplicate" => (/^(?:un|Un)/.test(words) ? "undefined" : "duplicate");

export const linkErrorRules: Rule[] = [
  {
    // lld and mold
    markers: ["error: "],
    pattern: /(?<=error: )(undefined|duplicate) (?:hidden |protected )?(?:symbol|reference): (.*)/,
    read: ([message, words, symbol], { lines, at }) => ({
      ...symbolError(problemIn(words), message, symbol),
      end: endOfRun(lines, at + 1, ({ text }) => text.startsWith(">>>")),
    }),
  },
  {
    // GNU ld and gold
    markers: ["undefined reference", "multiple definition"],
    pattern: /(?<=: )(?<!warning: )(undefined reference to|multiple definition of) (?:symbol )?[`'‘]([^'’]+)['’]/,
    read: ([message, words, symbol]) => symbolError(problemIn(words), message, symbol?.split("@")[0]),
  },
  {
    // Apple's ld
    markers: ["Undefined symbols"],
    pattern: /^(?:ld: )?(Undefined symbols(?: for architecture \w+)?):$/,
    read([, headline], { lines, at }) {
      const entries = lines.slice(at + 1, at + 4).map(({ text }) => /^"?(.+?)"?, referenced from:/.exec(text)?.[1]);
      const symbol = entries.find(Boolean) ?? "";
      return symbolError("undefined", `${headline}: ${symbol}`, symbol);
    },
  },
  {
    markers: ["duplicate symbol"],
    pattern: /^duplicate symbol '?(.+?)'? in:$/,
    read: ([message, symbol]) => symbolError("duplicate", message, symbol),
  },
  {
    // AIX
    markers: ["ERROR: "],
    pattern: /^ld: \d+-\d+ ERROR: (Undefined symbol: \.?(.*))/,
    read: ([, message = "", symbol]) => symbolError("undefined", message, symbol),
  },
  {
    markers: ["error LNK"],
    pattern: /(?<=error )LNK(\d+): (.*)/,
    read([message, code, text = ""]) {
      const symbol = /^(?:unresolved external symbol )?(?:"([^"]+)"|(\S+))/.exec(text)?.slice(1).find(Boolean);
      if (code === "2019" || code === "2001") return symbolError("undefined", message, symbol);
      return code === "2005" ? symbolError("duplicate", message, symbol) : linkError(message, steady(message));
    },
  },
  {
    markers: ["error: ", "cannot find", "cannot open", "not found", "relocation "],
    pattern: new RegExp(
      String.raw`^${LINKER} ?: (?:(?:fatal )?error ?: (.*)|(?!warning)((?:cannot (?:find|open) |(?:library|framework|symbol\(s\)) .*not found|\S+ relocation ).*))`,
    ),
    read([, error, message = error ?? ""]) {
      const library = /(?:find|for) (?:library )?-l([\w+.-]+)|library '([^']+)' not found/
        .exec(message)
        ?.slice(1)
        .find(Boolean);
      return linkError(message, library ? `no library ${library}` : steady(message));
    },
  },
  {
    markers: ["relocation "],
    pattern: /(?<=: )relocation truncated to fit: (\w+)\b.*/,
    read: ([message, relocation = ""]) => linkError(message, "out of range", relocation),
  },
  {
    markers: ["error: "],
    pattern: /^collect2(?:\.exe)?: error: (.*)/,
    read: ([, message = ""]) => ({ ...linkError(message), rank: RANK.hint, within: "test", recognised: false }),
  },
];
