import { devNull } from "node:os";
import { execa } from "execa";
import { UserError } from "@/lib/errors";

export interface GitOptions {
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  env?: Record<string, string>;
  /** For output that may not be text. */
  encoding?: "base64";
  /** Gets each progress line of a fetch. */
  onProgress?: (line: string) => void;
}

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "core.quotePath=false",
  "core.bigFileThreshold=8m",
  "color.ui=false",
  "i18n.logOutputEncoding=UTF-8",
  "gc.autoDetach=false",
  "http.lowSpeedLimit=100",
  "http.lowSpeedTime=300",
].flatMap((setting) => ["-c", setting]);

const ENVIRONMENT = {
  // Set when botsheriff is run from a hook; they would turn every command on that repository.
  GIT_DIR: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_DIFF_OPTS: undefined,
  GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
  GIT_LITERAL_PATHSPECS: "1",
  GIT_NO_REPLACE_OBJECTS: "1",
  GIT_OPTIONAL_LOCKS: "0",
  GIT_LFS_SKIP_SMUDGE: "1",
  LC_ALL: "C",
  // Nobody is there to answer a prompt.
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS: "false",
  SSH_ASKPASS_REQUIRE: "force",
};

/** A git command that ran and failed. */
export class GitError extends UserError {
  constructor(command: string | undefined, stderr: string) {
    const lines = stderr.split(/[\r\n]+/).filter(Boolean);
    const causes = lines.filter((line) => /^(?:fatal|error|ssh):|denied|failed/i.test(line));
    const reason = (causes.length > 0 ? causes : lines).slice(-3).join(" ");
    super("upstream", `git ${command} failed: ${reason.replace(/(?<=:\/\/)[^\s/]*@|\?[^\s']+/g, "").slice(0, 600)}`);
  }
}

function start(
  folder: string,
  args: string[],
  { input = "", signal, timeoutMs, env, encoding }: GitOptions,
  stream = false,
) {
  return execa("git", ["-C", folder, ...SETTINGS, ...args], {
    input,
    env: { ...ENVIRONMENT, ...env },
    encoding: encoding ?? "utf8",
    cancelSignal: signal,
    timeout: timeoutMs,
    reject: false,
    stripFinalNewline: false,
    buffer: { stdout: !stream, stderr: true },
  });
}

function check(args: string[], result: Awaited<ReturnType<typeof start>>, { signal }: GitOptions): void {
  signal?.throwIfAborted();
  if (result.code === "ENOENT") throw new UserError("unavailable", "git is not installed, or is not on the PATH.");
  if (result.timedOut) throw new GitError(args[0], "it did not answer in time.");
  if (result.isMaxBuffer) throw new UserError("too-large", `git ${args[0]} printed more than 100 MB.`);
  // git may leave before it has read its input, which is no failure.
  if (result.exitCode !== 0) throw new GitError(args[0], String(result.stderr));
}

/** Runs git in `folder` and gives what it printed. Callers put `--end-of-options` before any word that is not theirs. */
export async function git(folder: string, args: string[], options: GitOptions = {}): Promise<string> {
  const running = start(folder, args, options);
  const { onProgress } = options;
  if (onProgress) {
    running.stderr.on("data", (chunk: Buffer) => {
      const last = chunk.toString().match(/(?:Counting|Compressing|Receiving|Resolving) \w+: [^\r\n]*/g);
      if (last) onProgress(last.at(-1)?.trim() ?? "");
    });
  }
  const result = await running;
  check(args, result, options);
  return String(result.stdout);
}

export async function gitLines(folder: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(folder, args, options)).split("\n").filter(Boolean);
}

/** The first line of the answer to a question that git answers "no" to by failing. */
export async function askGit(folder: string, args: string[]): Promise<string | null> {
  try {
    return (await gitLines(folder, args))[0] ?? "";
  } catch (error) {
    if (error instanceof GitError) return null;
    throw error;
  }
}

/** For output of any size. Only LF ends a line: a CR is part of a file's text. */
export async function forEachGitLine(
  folder: string,
  args: string[],
  options: GitOptions,
  onLine: (line: string) => void,
): Promise<void> {
  const running = start(folder, args, options, true);
  let unfinished = "";
  running.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    lines.forEach((line) => onLine(line));
  });
  check(args, await running, options);
}
