import { fileName, lineNumber, repositoryPath } from "../paths";
import type { ProjectPattern } from "../patterns-schema";
import { literal, RANK, steady, type Rule } from "./format";

/** A project's own pattern. Its expression sees only lines that hold its text, and only their start. */
export function projectRule({ contains, regex, kind }: ProjectPattern): Rule {
  const narrowing = new RegExp(regex ?? "");
  return {
    markers: [contains],
    pattern: new RegExp(literal(contains)),
    read(_, { text }) {
      const match = narrowing.exec(text.slice(0, 1000));
      if (!match) return null;
      const { message = text, file, line, test } = match.groups ?? {};
      return {
        kind,
        rank: kind === "infra" ? RANK.machine : RANK.report,
        message,
        file: file ? repositoryPath(file) : null,
        line: lineNumber(line),
        test,
        identity: [contains, fileName(file ?? ""), steady(message)],
      };
    },
  };
}
