import { executePowerShell } from "powershell-utils";
import { quote } from "shlex";
import type { RecipeStep, Word } from "@/lib/api/reproduction";
import type { Token } from "./shell-line";

/** A line break would end a comment or a Dockerfile's instruction, and other controls would drive a terminal. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");

export interface Checkout {
  repository: string;
  /** A partial clone is worth it. */
  isRemote: boolean;
  revision: string | null;
}

/** How one shell writes a recipe. */
export interface Shell {
  name: "sh" | "powershell";
  opening: string[];
  /** Sets SRC and BUILD. */
  folders: (buildName: string) => string[];
  checkout: (checkout: Checkout) => string[];
  step: (step: RecipeStep) => string[];
  /** A program and its arguments. */
  command: (argv: Word[]) => string;
  word: (word: Word) => string;
}

/** Joins neighbouring texts, so that each is quoted once. */
function parts(word: Word, text: (text: string) => string, folder: (name: string) => string): string[] {
  const joined: Word = [];
  for (const part of word) {
    const before = joined.at(-1);
    if (typeof part === "string" && typeof before === "string") joined[joined.length - 1] = before + part;
    else joined.push(part);
  }
  return joined.map((part) => (typeof part === "string" ? text(oneLine(part)) : folder(part.folder)));
}

const WRAP_AT = 100;

/** Puts each CMake setting of a long command on a line of its own. */
function wrapped(line: string[], continuation: string): string {
  const isLong = line.join(" ").length > WRAP_AT;
  return line.map((word) => (isLong && /^\(?'?-D/.test(word) ? `${continuation}\n  ${word}` : word)).join(" ");
}

const cloneOptions = ({ isRemote }: Checkout): string => `--no-checkout${isRemote ? " --filter=blob:none" : ""}`;

const shWord = (word: Word): string => parts(word, quote, (name) => `"$${name}"`).join("") || "''";

export const sh: Shell = {
  name: "sh",
  opening: ["#!/bin/sh", "set -e"],
  folders: (buildName) => ['SRC="$PWD"/repro/src', `BUILD="$PWD"/repro/${quote(buildName)}`],
  checkout(checkout) {
    const [repository, revision] = [shWord([checkout.repository]), shWord([checkout.revision ?? "HEAD"])];
    return [
      `[ -d "$SRC" ] || git clone ${cloneOptions(checkout)} -- ${repository} "$SRC"`,
      `git -C "$SRC" cat-file -e ${revision} || git -C "$SRC" fetch -- ${repository} ${revision}`,
      `git -C "$SRC" checkout --detach ${revision}`,
    ];
  },
  step({ argv, environment, cwd }) {
    const variables = Object.entries(environment).map(([name, value]) => `${name}=${shWord(value)} `);
    return [`${cwd ? `cd "$${cwd}" && ` : ""}${variables.join("")}${sh.command(argv)}`];
  },
  command(argv) {
    const line = argv.map(shWord);
    // Quoted or not, a first word with "=" in it is meant as a variable.
    return wrapped(line[0]?.includes("=") ? ["env", ...line] : line, "\\");
  },
  word: shWord,
};

const literal = executePowerShell.escapeArgument;

function powershellValue(word: Word): string {
  const terms = parts(word, literal, (name) => `$${name}`);
  return terms.length > 1 ? `(${terms.join(" + ")})` : (terms[0] ?? "''");
}

const STOP_ON_ERROR = "if ($LASTEXITCODE) { exit $LASTEXITCODE }";

export const powershell: Shell = {
  name: "powershell",
  opening: ["$ErrorActionPreference = 'Stop'"],
  folders: (buildName) => [
    String.raw`$SRC = "$PWD/repro/src".Replace('\', '/')`,
    String.raw`$BUILD = "$PWD/repro/".Replace('\', '/') + ${literal(buildName)}`,
  ],
  checkout(checkout) {
    const [repository, revision] = [checkout.repository, checkout.revision ?? "HEAD"].map((text) =>
      powershellValue([text]),
    );
    return [
      `if (-not (Test-Path -LiteralPath $SRC)) { git clone ${cloneOptions(checkout)} -c core.autocrlf=false '--' ${repository} $SRC }`,
      `git -C $SRC cat-file -e ${revision}`,
      `if ($LASTEXITCODE) { git -C $SRC fetch '--' ${repository} ${revision} }`,
      `git -C $SRC checkout --detach ${revision}`,
      STOP_ON_ERROR,
    ];
  },
  step: ({ argv, environment, cwd }) => [
    ...(cwd ? [`Set-Location -LiteralPath $${cwd}`] : []),
    ...Object.entries(environment).map(([name, value]) => `$env:${name} = ${powershellValue(value)}`),
    powershell.command(argv),
    STOP_ON_ERROR,
  ],
  command: (argv) => wrapped(["&", ...argv.map(powershell.word)], "`"),
  word: (word) => powershellValue(word).replace(/^'([a-z][\w-]*|-[a-z])'$/i, "$1"),
};

/** Writes a pipeline. PowerShell has no `<`, so there the file is piped in. */
export function writeLine(shell: Shell, tokens: Token<Word>[]): string {
  const written: string[] = [];
  let argv: Word[] = [];
  let redirections: string[] = [];
  let pending: string | undefined;
  for (const token of [...tokens, { operator: "" }]) {
    if ("word" in token) {
      if (pending === undefined) argv.push(token.word);
      else if (pending === "<" && shell === powershell)
        written.push(`Get-Content -LiteralPath ${shell.word(token.word)} |`);
      else redirections.push(pending, shell.word(token.word));
      pending = undefined;
    } else if (/[<>]$/.test(token.operator)) {
      pending = token.operator;
    } else if (token.operator.includes(">&")) {
      redirections.push(token.operator);
    } else if (argv.length > 0) {
      written.push(shell.command(argv).replace(/[\\`]\n {2}/g, ""), ...redirections, token.operator);
      [argv, redirections] = [[], []];
    }
  }
  return written.join(" ").trim();
}
