import type { Command } from "commander";
import { getPatterns, setPatterns } from "@/lib/api/patterns";
import type { ProjectPattern } from "@/lib/parse/patterns-schema";
import { CONFIG_FILE, readPatterns } from "./logs/files";
import { withSession } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

function describePatterns({ patterns }: { patterns: ProjectPattern[] }): string {
  if (!patterns.length) return `There are no project patterns. Add some with \`botsheriff patterns ${CONFIG_FILE}\`.`;
  return table([
    ["KIND", "CONTAINS", "REGEX"],
    ...patterns.map(({ kind, contains, regex }) => [kind, contains, regex ?? ""]),
  ]);
}

export function register(program: Command): void {
  withApiOptions(program.command("patterns"))
    .description("show the project's own log patterns, or replace them and parse the stored logs again")
    .argument("[file]", `a ${CONFIG_FILE} with the new patterns`)
    .action(async (file: string | undefined, options: ConnectionOptions & JsonOption) => {
      const patterns = file === undefined ? undefined : await readPatterns(file);
      const result = await withSession(options, ({ api }) =>
        patterns ? api(setPatterns, { patterns }) : api(getPatterns, {}),
      );
      print(options, result, describePatterns);
    });
}
