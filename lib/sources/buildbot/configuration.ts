import { join } from "shlex";
import type { StepRecord } from "../adapter";
import type { BuildFacts } from "../build-facts";
import type { Http } from "../http";
import type { StepCommand } from "../step-command";
import { Header } from "./header";
import { getLines, stdioLine } from "./log-text";

/** Enough for the header, with its environment, and CMake's first words. */
const HEAD_LINES = 500;

export interface Configuration {
  command?: StepCommand;
  hostCompiler?: string;
}

export function isConfigureStep({ name, summary = "", result, parent }: StepRecord): boolean {
  if (parent !== undefined || result === "skipped" || /clean|rmdir|remove/i.test(name)) return false;
  return /cmake|configure/i.test(name) || /^'cmake (?!--build|-E)/.test(summary);
}

export const hostCompilerIn = (line: string): string | undefined =>
  /^-- The (?:C|CXX) compiler identification is (.+)/.exec(line)?.[1];

/** In one request, from the head of the step's log. */
export async function readConfiguration(http: Http, buildId: string, { number }: StepRecord): Promise<Configuration> {
  const header = new Header();
  const head = await getLines(http, `builds/${buildId}/steps/${number}/logs/stdio`, 0, HEAD_LINES);
  const lines = head.map((line) => stdioLine(line, header));
  return { command: header.command, hostCompiler: lines.map(hostCompilerIn).find(Boolean) };
}

/** A later stage is built by the compiler under test, so only the first step can name the host's. */
export function configurationFacts(configurations: Configuration[]): BuildFacts {
  const hostCompiler = configurations[0]?.hostCompiler;
  const commands = configurations.flatMap(({ command }) => (command ? join(command.argv) : []));
  const allKnown = commands.length > 0 && commands.length === configurations.length;
  return { ...(hostCompiler && { hostCompiler }), ...(allKnown && { cmakeArguments: commands.join("\n") }) };
}
