import { SaxesParser } from "saxes";
import { failedJunitTest } from "../test-report";
import type { OnTest, ReportReader } from "./reader";

const FAILURES = new Set(["failure", "error"]);
const OUTPUTS = new Set([...FAILURES, "system-out", "system-err"]);

/** The JUnit XML of lit, googletest, CTest and others. Entities that a document declares are never expanded. */
export function xunitReportReader(onTest: OnTest): ReportReader {
  const parser = new SaxesParser();
  let suite = "";
  let test: { className: string; name: string; hasFailed: boolean; parts: string[] } | undefined;
  let element: { message: string; text: string } | undefined;

  parser.on("opentag", ({ name, attributes }) => {
    if (name === "testsuite") suite = attributes.name ?? "";
    if (name === "testcase")
      test = { className: attributes.classname ?? "", name: attributes.name ?? "", hasFailed: false, parts: [] };
    if (!test || !OUTPUTS.has(name)) return;
    test.hasFailed ||= FAILURES.has(name);
    element = { message: attributes.message ?? "", text: "" };
  });
  const addText = (text: string): void => void (element && (element.text += text));
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", ({ name }) => {
    if (element && OUTPUTS.has(name)) {
      test?.parts.push(element.text.trim() || element.message);
      element = undefined;
    }
    if (name !== "testcase" || !test) return;
    onTest(test.hasFailed ? failedJunitTest({ ...test, suite, output: test.parts.join("\n") }) : null);
    test = undefined;
  });

  let hasBegun = false;
  return {
    format: () => "xunit",
    write(text) {
      // XML allows nothing before its declaration.
      parser.write(hasBegun ? text : text.trimStart());
      hasBegun = true;
    },
    end: () => void parser.close(),
  };
}
