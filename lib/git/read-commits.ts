import { PatchIdBuilder } from "@/lib/triage/chains/patch-id";
import type { ChangedFile, CommitRecord } from "@/lib/triage/commit";
import { functionIn, streamPatches } from "./patch-stream";
import { git, type GitOptions } from "./run";

const MAX_FILES = 5000;
const MAX_HUNKS = 200;

const TEST_GATE =
  /\b(?:XFAIL|UNSUPPORTED|REQUIRES)(?:-ANY)?:|config\.(?:unsupported\s*=\s*True|excludes)|\bDISABLED_\w|GTEST_SKIP|@(?:unittest\.)?(?:skip|expectedFail)/;

/** Gathers one file's counts. */
class FileTally {
  readonly file: ChangedFile;
  private added = 0;
  private removed = 0;
  /** Grows with what keeps a test from counting. A reworded gate is weighed by its length. */
  private gates = 0;
  blobs: string[] = [];
  binary = false;

  constructor(path: string) {
    this.file = { path, added: null, removed: null };
  }

  line(text: string, sign: 1 | -1): void {
    if (sign > 0) this.added++;
    else this.removed++;
    const gate = TEST_GATE.exec(text);
    if (gate) this.gates += sign * (text.includes("*") ? 1000 : text.trimEnd().length - gate.index);
  }

  finish(): ChangedFile {
    const file = this.binary ? this.file : { ...this.file, added: this.added, removed: this.removed };
    // A new test's own REQUIRES line disables nothing, but a new lit.local.cfg can.
    const gated = this.gates !== 0 && (!file.status || file.path.includes("lit.local.cfg"));
    return gated ? { ...file, tests: this.gates > 0 ? "disables" : "enables" } : file;
  }
}

interface DiffFacts {
  files: FileTally[];
  hunks: Set<string>;
  patch: PatchIdBuilder;
}

const noFacts = (): DiffFacts => ({ files: [], hunks: new Set(), patch: new PatchIdBuilder() });

async function readDiffFacts(folder: string, shas: string[], options: GitOptions): Promise<Map<string, DiffFacts>> {
  const all = new Map<string, DiffFacts>();
  let facts = noFacts();
  let tally = new FileTally("");
  await streamPatches(
    folder,
    shas,
    {
      commit: (sha) => all.set(sha, (facts = noFacts())),
      file(path) {
        tally = new FileTally(path);
        if (facts.files.length < MAX_FILES) facts.files.push(tally);
      },
      header(line) {
        if (line.startsWith("new file")) tally.file.status = "created";
        if (line.startsWith("deleted file")) tally.file.status = "deleted";
        if (line.startsWith("index ")) tally.blobs = line.split(/ |\.\./).slice(1, 3);
        if (!line.startsWith("Binary files")) return;
        tally.binary = true;
        tally.blobs.forEach((blob, side) => facts.patch.add(tally.file.path, blob, side ? 1 : -1));
      },
      hunk(_, context) {
        const name = functionIn(context);
        if (name && facts.hunks.size < MAX_HUNKS) facts.hunks.add(name);
      },
      line(text, sign) {
        tally.line(text, sign);
        facts.patch.add(tally.file.path, text, sign);
      },
    },
    options,
  );
  return all;
}

/** The first line is the subject; git would join a wrapped first paragraph into one. */
export function splitMessage(message: string): { subject: string; body: string } {
  const [subject = "", ...rest] = message.trim().split(/\r?\n/);
  return { subject: subject.trim(), body: rest.join("\n").trim() };
}

/** Messages, files, counts, functions and patch ids of full hashes, in the order given, from two git processes. */
export async function readCommits(folder: string, shas: string[], options: GitOptions = {}): Promise<CommitRecord[]> {
  if (shas.length === 0) return [];
  const args = ["rev-list", "--no-walk=unsorted", "--stdin", "--format=%an%n%ae%n%ct%n%B%x00"];
  const [messages, diffs] = await Promise.all([
    git(folder, args, { ...options, input: `${shas.join("\n")}\n` }),
    readDiffFacts(folder, shas, options),
  ]);
  return messages
    .split("\0\n")
    .filter(Boolean)
    .map((entry) => {
      const [heading = "", authorName = "", authorEmail = "", seconds, ...message] = entry.split("\n");
      const sha = heading.slice("commit ".length);
      const { files, hunks, patch } = diffs.get(sha) ?? noFacts();
      return {
        sha,
        ...splitMessage(message.join("\n")),
        authorName,
        authorEmail,
        time: new Date(Number(seconds) * 1000),
        files: files.map((file) => file.finish()),
        hunks: [...hunks],
        patchId: patch.id,
      };
    });
}
