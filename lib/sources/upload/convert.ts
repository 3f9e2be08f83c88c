import { MAX_UPLOAD_BYTES, type UploadFormat } from "@/lib/api/uploads";
import { messageOf, UserError } from "@/lib/errors";
import { inTurns, limited, peek, savedText, type Bytes } from "../saved-text";
import { asLitBlock, litSummary } from "../test-report";
import { jsonReportReader } from "./json-report";
import type { OnTest, ReportReader } from "./reader";
import { xunitReportReader } from "./xunit-report";

/** One test is held in memory whole. */
export const MAX_TEST_BYTES = 64 * 2 ** 20;

export interface Converted {
  /** The upload as a log. The other fields are final once it has been read. */
  text: Bytes;
  format: UploadFormat;
  /** Null for a log. */
  tests: { total: number; failed: number } | null;
}

function readerFor(head: string): ((onTest: OnTest) => ReportReader) | undefined {
  if (/^\{\s*"/.test(head)) return jsonReportReader;
  return /^<(?:\?xml|testsuite|!--)/.test(head) ? xunitReportReader : undefined;
}

function convertReport(bytes: Bytes, createReader: (onTest: OnTest) => ReportReader): Converted {
  const tests = { total: 0, failed: 0 };
  const blocks: string[] = [];
  let bytesOfTest = 0;
  const reader = createReader((failed) => {
    tests.total++;
    bytesOfTest = 0;
    if (!failed) return;
    tests.failed++;
    blocks.push(asLitBlock(failed));
  });
  function attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      throw new UserError(
        "invalid",
        `The ${reader.format()} report cannot be read: ${messageOf(error).replace(/\.$/, "")}.`,
      );
    }
  }
  async function* text(): Bytes {
    const decoder = new TextDecoder();
    for await (const chunk of bytes) {
      if ((bytesOfTest += chunk.length) > MAX_TEST_BYTES) {
        throw new UserError(
          "too-large",
          `One test in the report is over the limit of ${MAX_TEST_BYTES / 2 ** 20} MiB.`,
        );
      }
      attempt(() => reader.write(decoder.decode(chunk, { stream: true })));
      if (blocks.length) yield Buffer.from(blocks.splice(0).join(""));
    }
    attempt(reader.end);
    converted.format = reader.format();
    if (!tests.total)
      throw new UserError("invalid", "The report holds no tests, so it shows neither a pass nor a failure.");
    yield Buffer.from(litSummary(tests.total));
  }
  const converted = { text: text(), format: reader.format(), tests };
  return converted;
}

/** Takes UTF-8, and tells a report from a log by how it starts. */
export async function convertUpload(file: Bytes): Promise<Converted> {
  const [head, bytes] = await peek(inTurns(limited(file, MAX_UPLOAD_BYTES, "The unpacked file")));
  const createReader = readerFor(head.toString().trimStart());
  return createReader ? convertReport(bytes, createReader) : { text: savedText(bytes), format: "log", tests: null };
}
