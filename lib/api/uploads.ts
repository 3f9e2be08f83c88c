import { z } from "zod";
import { buildResultSchema } from "./builds";
import { endpoint } from "./endpoint";
import { integer, text } from "./fields";
import { sourceSchema } from "./sources";

/** As sent, and again once it is unpacked. */
export const MAX_UPLOAD_BYTES = 2 * 2 ** 30;

export const uploadFormatSchema = z.enum(["log", "lit-json", "resultdb", "xunit"]);

const name = text(200).trim().min(1);

export const uploadBuild = endpoint({
  method: "POST",
  path: "/uploads",
  summary:
    "Store one build from any CI: a log, or lit's JSON, resultdb or xunit report. Sending it again stores nothing",
  role: "triager",
  consumes: "application/octet-stream",
  maxBodyBytes: MAX_UPLOAD_BYTES,
  input: z.object({
    builder: name,
    revision: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^(?:[\da-f]{7,64}|r\d{1,9})$/, "must be a commit's hash, or at least its first 7 digits"),
    /** A report shows it by itself; a log does not. */
    result: buildResultSchema.optional(),
    /** An upload source, or a watched source whose repository the revision is in. Needed only with several repositories. */
    source: name.optional(),
    branch: name.optional(),
    /** The default is the builder's next. */
    number: integer.optional(),
    /** When the build ended. The default is now. */
    time: z.iso.datetime({ offset: true }).optional(),
    /** Its page at the CI. */
    url: z
      .url({ protocol: /^https?$/ })
      .max(2000)
      .optional(),
    worker: name.optional(),
  }),
  output: z.object({
    buildId: z.number(),
    number: z.number(),
    result: buildResultSchema,
    format: uploadFormatSchema,
    /** It had been sent before. */
    duplicate: z.boolean(),
  }),
});

export const addUploadSource = endpoint({
  method: "POST",
  path: "/upload-sources",
  summary: "Name the git repository that uploaded revisions are in. If it has an upload source, that is given",
  role: "admin",
  input: z.object({
    repository: text(2000).trim().min(1),
    branch: name.optional(),
    name: text(100).trim().min(1).optional(),
  }),
  output: sourceSchema,
});

export type Upload = z.output<typeof uploadBuild.input>;
export type UploadReceipt = z.output<typeof uploadBuild.output>;
export type UploadFormat = z.infer<typeof uploadFormatSchema>;
