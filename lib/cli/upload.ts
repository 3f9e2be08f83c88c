import { existsSync, openAsBlob, statSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { Option, type Command } from "commander";
import { buildResultSchema } from "@/lib/api/builds";
import { addUploadSource, MAX_UPLOAD_BYTES, uploadBuild, type Upload, type UploadReceipt } from "@/lib/api/uploads";
import { UserError } from "@/lib/errors";
import { copied } from "@/lib/sources/saved-text";
import { bytesOf, STANDARD_INPUT } from "./logs/files";
import { withSession } from "./shared/connect";
import { wholeNumber, withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print } from "./shared/print";

type Options = ConnectionOptions & JsonOption & Upload & { repo?: string };

/** A file is sent from disk. A pipe has to be read first, since its length is not known. */
async function bodyOf(file: string): Promise<Blob> {
  const isFile = file !== STANDARD_INPUT && statSync(file, { throwIfNoEntry: false })?.isFile();
  const body = isFile ? await openAsBlob(file) : new Blob([await buffer(copied(bytesOf(file)))]);
  if (body.size > MAX_UPLOAD_BYTES)
    throw new UserError("too-large", `${file} is over the limit of ${MAX_UPLOAD_BYTES / 2 ** 20} MiB.`);
  return body;
}

async function upload(file: string, { json, data, server, repo, ...fields }: Options): Promise<void> {
  const body = await bodyOf(file);
  const receipt = await withSession({ data, server }, async ({ api }) => {
    // The server has another working folder.
    const repository = repo && existsSync(repo) ? path.resolve(repo) : repo;
    const source = repository
      ? (await api(addUploadSource, { repository, branch: fields.branch, name: fields.source })).name
      : fields.source;
    return api(uploadBuild, { ...fields, source }, { body });
  });
  print({ json }, receipt, ({ duplicate, format, number, result, buildId }: UploadReceipt) => {
    const build = `build ${number} of ${fields.builder} (${result}), at /builds/${buildId}`;
    return duplicate ? `This was already stored, as ${build}.` : `Stored the ${format} file as ${build}.`;
  });
}

export function register(program: Command): void {
  withApiOptions(program.command("upload"))
    .description("store a build from any other CI: its log, or lit's JSON, resultdb or xunit report")
    .argument("[file]", "plain or gzipped", STANDARD_INPUT)
    .requiredOption("--builder <name>", "the bot or job that ran it")
    .requiredOption("--revision <hash>", "the commit that it built")
    .addOption(
      new Option("--result <result>", "needed for a log; a report shows it").choices(buildResultSchema.options),
    )
    .option("--repo <repository>", "the git URL or checkout that the commit is in, if no source has it yet")
    .option("--source <name>", "the source to file it under, if several repositories are watched")
    .option("--branch <branch>", "the commit's branch (default: the source's)")
    .option("--number <number>", "its build number (default: the builder's next)", wholeNumber)
    .option("--time <time>", "when it ended, as 2026-01-31T12:00:00Z (default: now)")
    .option("--url <url>", "its page at the CI")
    .option("--worker <name>", "the machine that ran it")
    .action(upload);
}
