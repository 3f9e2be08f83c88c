import { affectsBuild, redact, redactVariable } from "../redact";
import type { StepCommand } from "../step-command";

/** The worker splits a longer line, and loses some of it. */
const MAX_LINE_LENGTH = 4095;
const PYTHON_STRING = /[bu]?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unescape([literal]: RegExpExecArray): string {
  const text = literal
    .replace(/^[bu]?.|.$/g, "")
    .replace(/\\(x[\da-f]{2}|u[\da-f]{4}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
    );
  return literal.startsWith("b") ? Buffer.from(text, "latin1").toString() : text;
}

/** From Python's repr of a list of arguments, or of one string for the shell. */
function argvIn(repr: string): Pick<StepCommand, "argv" | "cutOff"> {
  const words = [...repr.matchAll(PYTHON_STRING)].map(unescape);
  const isWhole = /^(?:\[[, ]*\]|\([, ]*\))?$/.test(repr.replace(PYTHON_STRING, ""));
  return { argv: /^[[(]/.test(repr) ? words : ["sh", "-c", ...words], cutOff: !isWhole };
}

/** Reads the lines that a worker writes around a command. Of several commands in one log, the last counts. */
export class Header {
  command: StepCommand | undefined;
  exitCode: number | undefined;
  private directory: string | null = null;
  private inEnvironment = false;

  /** Gives the line as it may be stored. Only here can a variable's later lines be told from output. */
  read(line: string): string {
    if (/^(?: using PTY: | closing stdin$| writing \d+ bytes to stdin$)/.test(line)) this.inEnvironment = false;
    if (this.inEnvironment) return this.readVariable(redactVariable(line));
    this.inEnvironment = line === " environment:";
    this.directory = /^ in dir (.*?)(?: \((?:timeout|maxTime) [^()]*\))*$/.exec(line)?.[1] ?? this.directory;
    const exit = /^program finished with exit code (-?\d+)/.exec(line);
    if (exit) this.exitCode = Number(exit[1]);
    if (line.startsWith(" argv: ")) {
      const { argv, cutOff } = argvIn(redact(line).slice(" argv: ".length));
      const directory = this.directory;
      this.command = { argv, cutOff: cutOff || line.length >= MAX_LINE_LENGTH, directory, environment: {} };
    }
    return line;
  }

  private readVariable(line: string): string {
    const [, name, value = ""] = /^ {2}(\w+)=(.*)$/.exec(line) ?? [];
    if (this.command && name && affectsBuild(name)) this.command.environment[name] = redact(value);
    return line;
  }
}
