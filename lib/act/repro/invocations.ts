import { affectsBuild } from "@/lib/sources/redact";
import type { StepCommand } from "@/lib/sources/step-command";
import { commandsIn, readShellLine } from "./shell-line";
import { botPath, programName } from "./words";

/** A command that the bot ran. */
export interface Invocation extends StepCommand {
  /** Where a script that echoed it was started. */
  scriptDirectory?: string | null;
  /** The build folder, where CMake or ninja named it. */
  buildDir?: string;
}

const BUILD_TOOLS = ["cmake", "ninja", "make", "gmake"];
const WRAPPERS = ["env", "time", "nice", "timeout", "xcrun", "call"];
const MAX_LINE_LENGTH = 4095;

/** What bash -x, llvm-zorg's Python scripts and Jenkins put before a command. CMake's may have nothing. */
const ECHOED = /^(?:\[[\dT:.-]+Z\] )?(?:(?:\++|\$|Running:) (.+)|(\S*cmake(?:\.exe)?'? +'?-[BDGS].*))/;
const BUILD_DIR = /-- Build files have been written to: (.+)|^ninja: Entering directory [`'](.+)'/;
const TEST_BLOCK = /\*{20}( TEST '.*)?$/;

/** Follows a shell through the commands that it ran, and keeps those of the build tools. */
export class ShellTrace {
  readonly invocations: Invocation[] = [];
  private directory: string | null;
  private readonly environment: Record<string, string>;
  private inTestBlock = false;

  constructor(
    private readonly start: Pick<StepCommand, "directory" | "environment">,
    private readonly windows: boolean,
  ) {
    this.directory = start.directory;
    this.environment = { ...start.environment };
  }

  /** Takes a line of a log. What tests print is not the bot's script. */
  readOutput(line: string): void {
    const block = line.includes("*".repeat(20)) && TEST_BLOCK.exec(line.slice(0, MAX_LINE_LENGTH));
    if (block) this.inTestBlock = block[1] !== undefined;
    if (this.inTestBlock) return;
    const [, written, entered] = BUILD_DIR.exec(line) ?? [];
    const last = this.invocations.at(-1);
    if (last && (written ?? entered)) last.buildDir ??= botPath(last.directory, written ?? entered ?? "");
    const [, echoed, bare] = ECHOED.exec(line.slice(0, 4 * MAX_LINE_LENGTH)) ?? [];
    if (echoed ?? bare) this.readCommandLine(echoed ?? bare ?? "", line.length === MAX_LINE_LENGTH);
  }

  /** Lines were left out, and the next is not a test's. */
  skipAhead(): void {
    this.inTestBlock = false;
  }

  readCommandLine(line: string, cutOff: boolean): void {
    const { tokens, whole } = readShellLine(line, this.windows);
    for (const argv of commandsIn(tokens)) this.readCommand(argv, cutOff || !whole);
  }

  readCommand(argv: string[], cutOff: boolean): void {
    const [first = "", second = ""] = argv;
    if (first === "cd" || first === "pushd") this.directory = botPath(this.directory, second);
    // Bash echoes `export A+=b` a second time without the `export`.
    const assignments = first === "export" ? argv.filter((word) => !/^\w+\+=/.test(word)) : argv;
    if (first === "export" || /^\w+\+?=/.test(first) || first === "env")
      assignments.forEach((word) => this.assign(word));

    const at = argv.findIndex((word) => BUILD_TOOLS.includes(programName(word)));
    if (at < 0 || (at > 0 && !WRAPPERS.includes(programName(first)) && !first.includes("="))) return;
    const { directory, environment, start } = this;
    const place = { directory, scriptDirectory: start.directory };
    this.invocations.push({ ...place, argv: argv.slice(at), cutOff, environment: { ...environment } });
  }

  private assign(word: string): void {
    const [, name, appends, value = ""] = /^(\w+)(\+)?=(.*)/s.exec(word) ?? [];
    if (name && affectsBuild(name)) this.environment[name] = (appends ? (this.environment[name] ?? "") : "") + value;
  }
}

/** The build tools that a step's own command runs. */
export function invocationsOfStep(command: StepCommand, windows: boolean): Invocation[] {
  const trace = new ShellTrace(command, windows);
  const [program = "", option = "", ...line] = command.argv;
  const isShell = /^(?:(?:ba)?sh|cmd)$/.test(programName(program)) && /^[-/]\w*c$/i.test(option);
  if (isShell) trace.readCommandLine(line.join(" "), command.cutOff);
  else trace.readCommand(command.argv, command.cutOff);
  return trace.invocations.map((invocation) => ({ ...invocation, scriptDirectory: undefined }));
}
