import { JSONParser } from "@streamparser/json";
import { z } from "zod";
import type { FailedTest } from "../test-report";
import type { OnTest, ReportReader } from "./reader";

const litTestSchema = z.object({ name: z.string(), code: z.string(), output: z.string().nullish() });
const resultDbTestSchema = z.object({
  testId: z.string(),
  status: z.string().optional(),
  expected: z.boolean().default(false),
  artifacts: z.record(z.string(), z.object({ contents: z.string().optional() })).default({}),
});

const NOT_FAILURES = new Set(["PASS", "FLAKYPASS", "XFAIL", "UNSUPPORTED", "SKIPPED", "EXCLUDED", "FIXED"]);
const TELLING_CODES = new Set(["XPASS", "TIMEOUT", "UNRESOLVED", "NOEXE"]);

function fromLit({ name, code, output }: z.infer<typeof litTestSchema>): FailedTest | null {
  return NOT_FAILURES.has(code) ? null : { name, code: TELLING_CODES.has(code) ? code : "FAIL", output: output ?? "" };
}

function fromResultDb({ testId, status, expected, artifacts }: z.infer<typeof resultDbTestSchema>): FailedTest | null {
  if (expected || status === "SKIP") return null;
  const output = Object.values(artifacts).map(({ contents = "" }) => Buffer.from(contents, "base64").toString());
  const code = status === "PASS" ? "XPASS" : status === "ABORT" ? "UNRESOLVED" : "FAIL";
  return { name: testId, code, output: output.join("\n") };
}

/** lit's `-o` and `--resultdb-output`. */
export function jsonReportReader(onTest: OnTest): ReportReader {
  const parser = new JSONParser({ paths: ["$.tests.*"], keepStack: false, stringBufferSize: 64 * 1024 });
  let isResultDb = false;
  parser.onValue = ({ value, key }) => {
    const lit = litTestSchema.safeParse(value).data;
    if (lit) return onTest(fromLit(lit));
    const resultDb = resultDbTestSchema.safeParse(value).data;
    if (!resultDb) throw new Error(`tests[${key}] has neither lit's name and code nor resultdb's testId`);
    isResultDb = true;
    onTest(fromResultDb(resultDb));
  };
  return {
    format: () => (isResultDb ? "resultdb" : "lit-json"),
    write: (text) => parser.write(text),
    end() {
      if (!parser.isEnded) throw new Error("it is cut off");
    },
  };
}
