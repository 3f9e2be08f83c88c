import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { UserError } from "@/lib/errors";
import { createParser, type ParseOptions, type ParseResult } from "@/lib/parse";
import { savedText } from "@/lib/sources/saved-text";
import { bytesOf, CONFIG_FILE, localPatterns, STANDARD_INPUT } from "./logs/files";
import { describeLog } from "./logs/report";
import { jsonOption, type JsonOption } from "./shared/options";
import { print, printable } from "./shared/print";

interface Options extends JsonOption {
  config?: string;
  failed?: boolean;
}

async function parseFile(file: string, options: ParseOptions): Promise<ParseResult> {
  const parser = createParser(options);
  for await (const chunk of savedText(bytesOf(file))) parser.write(chunk);
  return parser.end();
}

/** In a run this short, Node 20 spends more on optimising lukewarm code than it saves. Later versions lack the flag. */
function optimiseOnlyHotCode(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1500000");
}

async function parseFiles(files: string[], options: Options): Promise<void> {
  optimiseOnlyHotCode();
  const patterns = await localPatterns(options.config);
  for (const [index, file] of files.entries()) {
    try {
      const result = await parseFile(file, { patterns, failed: options.failed });
      const name = file === STANDARD_INPUT ? "standard input" : file;
      print(options, { path: file, ...result }, () => `${index ? "\n" : ""}${describeLog(name, result)}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // The other files are still read, and each keeps its line.
      const message = error.code === "not-found" ? error.message : `${file}: ${error.message}`;
      if (options.json) console.log(JSON.stringify({ path: file, error: message }));
      console.error(printable(`botsheriff: ${message}`));
      process.exitCode = 1;
    }
  }
}

export function register(program: Command): void {
  program
    .command("parse")
    .description("diagnose the failures in logs; needs no server or database")
    .argument("[file...]", "logs, plain or gzipped, or failure mails (default: standard input)")
    .addOption(jsonOption())
    .option("--config <file>", `the project's own patterns (default: ${CONFIG_FILE}, if it is in this folder)`)
    .option("--failed", "the step is known to have failed: give its last lines if nothing is recognised")
    .action((files: string[], options: Options) => parseFiles(files.length ? files : [STANDARD_INPUT], options));
}
