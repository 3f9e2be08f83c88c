import type { OutputOf } from "@/lib/api/client";
import type { getFile } from "@/lib/api/files";
import type { Context } from "@/lib/context";
import { repositoryFolder } from "@/lib/git/folder";
import { findFiles, readText } from "@/lib/git/read-file";
import { resolveCommits } from "@/lib/git/revisions";
import { requireRevision } from "./commits";

const MAX_MEBIBYTES = 8;
const MAX_MATCHES = 50;

export async function readFileAt(
  { db, dataDir }: Pick<Context, "db" | "dataDir">,
  rev: string,
  wanted: string,
): Promise<OutputOf<typeof getFile>> {
  const [{ sha, branchId }] = await requireRevision(db, rev);
  const repository = await db.repository.findFirstOrThrow({ where: { branches: { some: { id: branchId } } } });
  const urlOf = (path: string) =>
    repository.webUrl &&
    `${repository.webUrl.replace(/\/$/, "")}/blob/${sha}/${path.split("/").map(encodeURIComponent).join("/")}`;
  const nothing = { sha, matches: [], text: null, url: null };

  const folder = repositoryFolder(dataDir, repository);
  if (!folder || (await resolveCommits(folder, [sha])).size === 0) {
    return { ...nothing, url: urlOf(wanted), problem: "git has not fetched this commit yet." };
  }
  const files = await findFiles(folder, sha, wanted);
  const matches = files.slice(0, MAX_MATCHES).map(({ path }) => path);
  const [file] = files;
  if (!file)
    return { ...nothing, problem: "The commit has no such file. It may be generated, or part of another project." };
  if (files.length > 1)
    return { ...nothing, matches, problem: "The log gives only the end of the path, and several files end so." };

  const text = await readText(folder, file, MAX_MEBIBYTES * 2 ** 20);
  const problem = text === null ? `The file is binary, or larger than ${MAX_MEBIBYTES} MiB.` : null;
  return { sha, matches, text, url: urlOf(file.path), problem };
}
