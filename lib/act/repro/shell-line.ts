import { attempt } from "es-toolkit";
import { split } from "shlex";

export type Token<Text> = { word: Text } | { operator: string };

const OPERATOR = /(?:^|(?<=\s))\d?>&\d|(?:(?:^|(?<=\s))[\d&])?>>?|\|\|?|&&|[;<]/;
const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\|&;<>])+/;
const TOKEN = new RegExp(`(${OPERATOR.source})|(${WORD.source})|\\S`, "g");

/**
 * Reads a logged command line as words, pipes and redirections, and expands nothing. `whole` is false where
 * something was left over, such as the open quote of a line that was cut.
 */
export function readShellLine(line: string, windows: boolean): { tokens: Token<string>[]; whole: boolean } {
  // On Windows a backslash outside single quotes is itself.
  const text = windows ? line.replace(/'[^']*'|\\(?!")/g, (part) => (part === "\\" ? "\\\\" : part)) : line;
  const matches = [...text.matchAll(TOKEN)];
  const tokens = matches.flatMap<Token<string>>(([, operator, word]) => {
    if (operator) return { operator };
    // To shlex, $'...' has escapes of its own, and can be left open where this pattern saw it closed.
    const [, parts] = attempt(() => split(word ?? ""));
    return parts?.length ? { word: parts.join("") } : [];
  });
  return { tokens, whole: tokens.length === matches.length };
}

/** The simple commands of a line, without their redirections. */
export function commandsIn(tokens: Token<string>[]): string[][] {
  const commands: string[][] = [[]];
  let redirected = false;
  for (const token of tokens) {
    if ("word" in token && !redirected) commands.at(-1)?.push(token.word);
    redirected = "operator" in token && /[<>]$/.test(token.operator);
    if ("operator" in token && !/[<>]/.test(token.operator)) commands.push([]);
  }
  return commands.filter((argv) => argv.length > 0);
}
