const ANONYMOUS = "(anonymous namespace)";
/** Stands in for it while brackets are removed. */
const ANONYMOUS_MARK = "\x01";
const ANONYMOUS_SPELLINGS = /\(anonymous namespace\)|`anonymous[ -]namespace'|\{anonymous\}/g;
const UNPAIRED = /\boperator ?(?:\(\)|\[\]|<=>|<<=?|>>=?|[<>]=?|(?:new|delete) ?\[\])|->/g;
const QUALIFIERS = / (?:const|volatile|noexcept|__ptr64|&&?)(?=$| |::)/g;
/** The pieces into which compilers split or specialise a function. */
const CLONE_SUFFIX = /\.(?:cold|part|isra|constprop|llvm|lto_priv)\b.*/;

/** The name in an Itanium symbol, as far as it is spelled out. Tools print these when they have no symbolizer. */
function nameInSymbol(symbol: string): string {
  const parts: string[] = [];
  const prefix = /^_?_Z(N?)[KL]?(St)?/.exec(symbol);
  let rest = symbol.slice(prefix?.[0].length);
  if (prefix?.[2]) parts.push("std");
  for (let length = /^\d+/.exec(rest); length; length = prefix?.[1] ? /^\d+/.exec(rest) : null) {
    const end = length[0].length + Number(length[0]);
    parts.push(rest.slice(length[0].length, end).replace(/^_GLOBAL__N.*/, ANONYMOUS));
    rest = rest.slice(end);
  }
  if (/^[CD]\d/.test(rest) && parts.length) parts.push(`${rest.startsWith("D") ? "~" : ""}${parts.at(-1)}`);
  return parts.join("::") || symbol;
}

const OPENING = 1;
const CLOSING = 2;
const BRACKETS = Uint8Array.from({ length: 128 }, (_, code) => {
  const letter = String.fromCharCode(code);
  return "<([{".includes(letter) ? OPENING : ">)]}".includes(letter) ? CLOSING : 0;
});

function outsideBrackets(text: string): string {
  // Brackets that are not half of a pair are hidden from the count.
  const counted = /operator|->/.test(text) ? text.replace(UNPAIRED, (name) => "_".repeat(name.length)) : text;
  let kept = "";
  let depth = 0;
  let from = 0;
  for (let index = 0; index < counted.length; index++) {
    const bracket = BRACKETS[Math.min(counted.charCodeAt(index), 127)];
    if (bracket === OPENING && depth++ === 0) kept += text.slice(from, index);
    else if (bracket === CLOSING && depth > 0 && --depth === 0) from = index + 1;
  }
  return depth ? kept : kept + text.slice(from);
}

/** The qualified name alone: no return type, template arguments, parameters or qualifiers. */
export function readableName(printed: string): string {
  if (/^_?_Z[NL\d]/.test(printed)) return nameInSymbol(printed);
  if (/^[-+]\[/.test(printed)) return printed;
  // Most names are plain, and are followed only by their parameters.
  const plain = /^[\w:~]+(?=$|\([^()]*\)(?: const)?$)/.exec(printed)?.[0];
  if (plain && !plain.endsWith("operator")) return plain;
  const marked = printed.includes("anonymous") ? printed.replace(ANONYMOUS_SPELLINGS, ANONYMOUS_MARK) : printed;
  const bare = outsideBrackets(marked).replace(QUALIFIERS, "").replace(CLONE_SUFFIX, "").trim();
  const operator = bare.search(/\boperator\b/);
  const name = bare.slice(bare.lastIndexOf(" ", operator < 0 ? Infinity : operator) + 1);
  return name
    .replace(/^[*&]+/, "")
    .replaceAll("::::", "::")
    .replaceAll(ANONYMOUS_MARK, ANONYMOUS);
}

/** What every compiler and symbolizer agrees on: the class and the function, with a lambda counted as its parent. */
export function portableName(name: string): string {
  const parts = name.split("::").filter((part) => part !== ANONYMOUS && !/^(?:\$_\d|'lambda|__\d|__cxx11$)/.test(part));
  if (parts.length > 1 && parts.at(-1) === "operator()") parts.pop();
  return parts.slice(-2).join("::");
}
