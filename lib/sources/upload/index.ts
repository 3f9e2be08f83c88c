import { createHash, type Hash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { isGreen, type BuildResult } from "@/lib/api/builds";
import type { Upload, UploadReceipt } from "@/lib/api/uploads";
import type { PrismaClient } from "@/lib/db/generated/client";
import { sourceForUpload, storeUpload } from "@/lib/db/uploads";
import { UserError } from "@/lib/errors";
import { checkBranchName } from "@/lib/git/location";
import { asUtf8, type Bytes } from "../saved-text";
import { convertUpload, type Converted } from "./convert";

function resultOf(given: BuildResult | undefined, { tests }: Converted): BuildResult {
  if (!tests && !given)
    throw new UserError("invalid", "result: a log does not show whether its build passed; give the result.");
  if (given && isGreen(given) && tests?.failed) {
    throw new UserError(
      "invalid",
      `result: it is given as ${given}, but ${tests.failed} of the report's tests failed.`,
    );
  }
  return given ?? (tests?.failed ? "failure" : "success");
}

async function* hashed(bytes: Bytes, digest: Hash): Bytes {
  for await (const chunk of bytes) {
    digest.update(chunk);
    yield chunk;
  }
}

/** The file is received whole before anything is stored, so that one that is cut off or malformed leaves nothing behind. */
export async function receiveUpload(db: PrismaClient, upload: Upload, file: Bytes): Promise<UploadReceipt> {
  const { revision, number, time, url, worker } = upload;
  const source = await sourceForUpload(db, upload.source);
  const branch = checkBranchName(upload.branch ?? source.branch);
  const digest = createHash("sha256");
  const converted = await convertUpload(hashed(await asUtf8(file), digest));
  // A log without a result is refused before it is read.
  if (!converted.tests) resultOf(upload.result, converted);
  const folder = await mkdtemp(path.join(tmpdir(), "botsheriff-upload-"));
  try {
    const log = path.join(folder, "log");
    await pipeline(converted.text, createWriteStream(log));
    const result = resultOf(upload.result, converted);
    const key = digest.update(JSON.stringify([revision, branch, result, number, time, url, worker])).digest("hex");
    const { format } = converted;
    const stored = await storeUpload(db, source, { ...upload, branch, result, key, format }, () =>
      createReadStream(log),
    );
    return { ...stored, result, format };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
