import { forEachGitLine, type GitOptions } from "./run";

/** Is told what a series of commits change, in order. */
export interface PatchListener {
  commit: (sha: string) => void;
  file: (path: string) => void;
  /** A line between a file's name and its first hunk, such as "new file mode 100644". */
  header?: (line: string) => void;
  /** Where the hunk begins in the new file, and the line that git takes for its function. */
  hunk: (firstLine: number, context: string) => void;
  line: (text: string, sign: 1 | -1) => void;
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Without renames both halves of `a/X b/X` are alike, which is how a name with spaces is told apart. */
function pathIn(halves: string): string {
  const half = halves.slice(0, (halves.length - 1) / 2);
  if (!half.startsWith('"')) return half.slice(2);
  return half
    .slice(3, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Plumbing, so that the user's diff settings change nothing. A merge is compared with its first parent. */
const DIFF_TREE = [
  ...["diff-tree", "--stdin", "--always", "--root", "--diff-merges=first-parent", "--format=%H"],
  ...["-r", "-p", "-U0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv"],
];

/** One git process for any number of full hashes. */
export function streamPatches(
  folder: string,
  shas: string[],
  listener: PatchListener,
  options: GitOptions = {},
): Promise<void> {
  let inHunks = false;
  return forEachGitLine(folder, DIFF_TREE, { ...options, input: `${shas.join("\n")}\n` }, (line) => {
    if (inHunks && (line[0] === "+" || line[0] === "-")) return listener.line(line.slice(1), line[0] === "+" ? 1 : -1);
    const hunk = /^@@ -[\d,]+ \+(\d+)(?:,\d+)? @@ ?(.*)/.exec(line);
    if (hunk) {
      inHunks = true;
      listener.hunk(Number(hunk[1]), hunk[2] ?? "");
    } else if (line.startsWith("diff --git ")) {
      inHunks = false;
      listener.file(pathIn(line.slice("diff --git ".length)));
    } else if (/^[0-9a-f]{40,64}$/.test(line)) {
      listener.commit(line);
    } else if (!inHunks) {
      listener.header?.(line);
    }
  });
}

/** `Driver::BuildJobs` from `void Driver::BuildJobs(Compilation &C) const {`. */
export function functionIn(context: string): string | null {
  const declared = /^(?:class|struct|enum(?: class)?|union|def) (?:[A-Z_]+ )?([\w:]+)/.exec(context);
  return (declared ?? /(?<![\w:~])([A-Z_~][\w:~]*) ?\(/i.exec(context))?.[1] ?? null;
}
