import { execa } from "execa";
import { z } from "zod";

export const plainCommitSchema = z.object({
  /** `name <address>` */
  author: z.string(),
  /** Unix seconds. */
  time: z.number(),
  message: z.string(),
  /** The whole new text of each file that it changes. */
  files: z.record(z.string(), z.string()),
});

export type PlainCommit = z.infer<typeof plainCommitSchema>;

export async function createBareRepository(folder: string): Promise<void> {
  await execa("git", ["init", "--quiet", "--bare", "--template=", "--initial-branch=main", folder]);
}

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** Commits on top of `parent`, moves `branch` there and gives the hash. The user's git settings play no part. */
export async function addCommit(
  repository: string,
  branch: string,
  parent: string | undefined,
  { author, time, message, files }: PlainCommit,
): Promise<string> {
  const input = [
    `commit refs/heads/${branch}\nmark :1\ncommitter ${author} ${time} +0000\n${data(message)}`,
    parent ? `from ${parent}\n` : "",
    ...Object.entries(files).map(([file, text]) => `M 644 inline ${file}\n${data(text)}`),
    "\nget-mark :1\n",
  ].join("");
  const { stdout } = await execa("git", [`--git-dir=${repository}`, "fast-import", "--quiet"], { input });
  return stdout;
}
