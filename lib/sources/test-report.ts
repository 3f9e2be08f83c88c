/** A test that a report says failed. */
export interface FailedTest {
  name: string;
  /** As lit's result codes. */
  code: string;
  output: string;
}

const STARS = "*".repeat(20);

/** Reports are stored as the log that `lit -v` would have printed, so that one parser and one viewer serve both. */
export function asLitBlock({ name, code, output }: FailedTest): string {
  const test = name.replace(/\s+/g, " ").trim();
  return `${code}: ${test}\n${STARS} TEST '${test}' FAILED ${STARS}\n${output.trimEnd()}\n${STARS}\n`;
}

/** Says that the run reached its end. */
export const litSummary = (total: number): string => `\nTotal Discovered Tests: ${total}\n`;

export interface JunitCase {
  suite: string;
  className: string;
  name: string;
  output: string;
}

/** lit writes each dot in a folder's name as an underscore. The test's own output shows which were dots. */
function withDots(folder: string, { name, output }: JunitCase): string {
  const end = output.indexOf(`/${name}`);
  const written = output.slice(Math.max(end - folder.length, 0), Math.max(end, 0));
  return written.replaceAll(".", "_") === folder ? written : folder.replace(/(?<=^|\/)_(?=\/|$)/g, ".");
}

/** Gives a test that lit reported its lit name back. Any other is `class.name`, as googletest has it. */
export function failedJunitTest(test: JunitCase): FailedTest {
  const { suite, className, name, output } = test;
  const [, prefix = "", folder = ""] = /^([^.]+)\.([^.]+)$/.exec(className) ?? [];
  const isFromLit = prefix !== "" && suite.endsWith(prefix);
  const path = folder === prefix ? name : `${withDots(folder, test)}/${name}`;
  const litName = `${prefix.replace(/-cfg(?:-in)?$/, (ending) => ending.replaceAll("-", "."))} :: ${path}`;
  return { name: isFromLit ? litName : [className, name].filter(Boolean).join("."), code: "FAIL", output };
}
