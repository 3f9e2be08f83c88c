import type { Cue, Outline } from "./outline";

const FAILING = "FAIL|XPASS|TIMEOUT|UNRESOLVED|ERROR|NOEXE";
const PASSING = "PASS|FLAKYPASS|XFAIL|UNSUPPORTED|SKIPPED|EXCLUDED|FIXED";
/** With -s, a result can land on the line of the progress meter. lldb's tests print results of their own. */
const result = (codes: string): RegExp =>
  new RegExp(String.raw`^(?:Testing: [\d. ]*|[\d.][\d. ]*)?(${codes}): (?!LLDB \()(\S[^:]* :: .+)`);
const PASSING_RESULT = result(PASSING);
const COUNTER = / \(\d+ of(?: \d[^)]{0,60}\))?$/;

/** A large run has thousands of these. */
export const LIT_DECOYS = ["XFAIL: "];

const GROUPS: Record<string, string> = {
  Failed: "FAIL",
  Failing: "FAIL",
  Unresolved: "UNRESOLVED",
  "Timed Out": "TIMEOUT",
  "Unexpectedly Passed": "XPASS",
  "Unexpected Passing": "XPASS",
  "Executable Missing": "NOEXE",
};

const RULE_OF_STARS = /^\*{20}$/;

/** A test may print stars too: clang does when it crashes. lit's own come after the dashes that end the output. */
function endsOutput({ section, previous }: Outline): boolean {
  if (previous.includes("diagnostic msg:")) return false;
  return previous === "--" || !section.lines.slice(0, 200).some(({ text }) => text.startsWith("Command Output"));
}

const passed = ({ previous }: Outline): boolean => PASSING_RESULT.test(previous);

export const litCues: Cue[] = [
  {
    // A search for XPASS would stop at every PASS. Its banner or the summary finds it.
    markers: ["FAIL: ", "TIMEOUT: ", "UNRESOLVED: ", "ERROR: ", "NOEXE: "],
    pattern: result(FAILING),
    endsLitTest: true,
    act: (outline, [, status, name = ""], line) =>
      outline.open({ frame: "lit", status, test: name.replace(COUNTER, "") }, line),
  },
  {
    markers: [],
    pattern: PASSING_RESULT,
    endsLitTest: true,
    act: (outline, _, line) => outline.close(line),
  },
  {
    markers: ["* TEST '", "' FAILED"],
    pattern: /^(?:[*\\]{3,60} |(?=TEST '.*' FAILED))TEST '(.+?)(?:'(?: FAILED.*)?)?$/,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, [text, test = ""], line) {
      const { section } = outline;
      // The metrics of the test before.
      if (text.includes("' RESULTS ")) return outline.close(line);
      if (passed(outline) && outline.previous.includes(test)) return outline.open({ frame: "passed" }, line);
      const isAnnounced = section.frame === "lit" && section.test?.startsWith(test) && section.lines.length <= 2;
      if (!isAnnounced) outline.open({ frame: "lit", status: "FAIL", test }, line);
    },
  },
  {
    // With -a, the output of a test that passed follows its result without a banner. In an excerpt, both may be missing.
    markers: ["Exit Code: ", "Script:"],
    pattern: /^(?:Exit Code: |Script:$)/,
    needsSurroundings: true,
    isContent: true,
    act(outline, _, line) {
      outline.open(passed(outline) ? { frame: "passed" } : { frame: "lit", status: "FAIL" }, line);
    },
  },
  {
    // LLVM's pre-merge comments name a test as its xunit report does.
    markers: ["<summary>"],
    pattern: /^<summary>([\w+ -]+)\.([^\s</]+\/[^\s<]+)<\/summary>$/,
    endsLitTest: true,
    act: (outline, [, suite, path = ""], line) =>
      outline.open({ frame: "lit", status: "FAIL", test: `${suite} :: ${path.replace("/_/", "/./")}` }, line),
  },
  {
    markers: ["*******"],
    pattern: RULE_OF_STARS,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, _, line) {
      const { frame } = outline.section;
      if ((frame === "lit" || frame === "passed") && endsOutput(outline)) outline.closeWith(line);
    },
  },
  {
    markers: [" Tests ("],
    pattern: new RegExp(String.raw`^(${Object.keys(GROUPS).join("|")}) Tests \(\d+\):$`),
    endsLitTest: true,
    act(outline, [, label = ""], line) {
      outline.close(line);
      outline.listing = GROUPS[label] ?? null;
      outline.failure ??= line;
    },
  },
  {
    markers: ["-- Testing: "],
    pattern: /^-- Testing: \d+ /,
    endsLitTest: true,
    act(outline, _, line) {
      outline.close(line);
      outline.openRuns++;
    },
  },
  {
    // The summary of a run that was cut short does not finish it.
    markers: ["skipping remaining"],
    pattern: /skipping remaining tests$/,
    endsLitTest: true,
    act: (outline) => void outline.openRuns++,
  },
  {
    markers: ["Testing Time: ", "Total Discovered"],
    pattern: /^(?:(Testing Time)|Total Discovered Tests): \d/,
    endsLitTest: true,
    act(outline, [, isTime], line) {
      outline.close(line);
      // With -q there is neither a start nor a time.
      if (isTime) outline.finishRun();
      else outline.finishedRuns++;
    },
  },
];
