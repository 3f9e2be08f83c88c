import type { Cue } from "./outline";

const CASE = String.raw`([\w/]+\.[\w/]+)`;

/** googletest run by itself, and llvm-libc's imitation of it. */
export const gtestCues: Cue[] = [
  {
    markers: ["[ RUN  "],
    pattern: new RegExp(String.raw`^\[ RUN {1,6}\] ${CASE}`),
    act(outline, [, test], line) {
      const { target, command } = outline.section;
      // A command, or a test of CTest's, that runs these cases fails through one of them.
      outline.section.status = undefined;
      outline.open({ frame: "test", test, target, command }, line);
    },
  },
  {
    markers: ["   OK ]", "[ OK ] ", "SKIPPED ]"],
    pattern: /\[ {1,7}(?:OK|SKIPPED) \] /,
    act(outline, _, line) {
      const { frame, target, command } = outline.section;
      if (frame !== "test") return;
      outline.section.frame = "passed";
      outline.open({ frame: "loose", target, command }, line);
    },
  },
  {
    markers: [" FAILED "],
    pattern: new RegExp(String.raw`^\[ {1,2}FAILED {1,2}\] ${CASE}`),
    needsSurroundings: true,
    act(outline, [, test = ""], line) {
      const { section } = outline;
      const { target, command } = section;
      // With --gtest_brief, nothing announces a case.
      const hasOutput = section.lines.some(({ text }) => /: Failure$|: error: /.test(text));
      if (section.frame !== "test" && !hasOutput) return outline.listener.listed(test, "FAIL", line);
      Object.assign(section, { frame: "test", test, status: "FAIL", last: line.number });
      outline.open({ frame: "loose", target, command }, line);
    },
  },
  {
    markers: ["[======"],
    pattern: /^\[={10}\] (?:(Running)|\d+ tests? from)/,
    act: (outline, [, isStart]) => (isStart ? void outline.openRuns++ : outline.finishRun()),
  },
  { markers: ["test.  P", "tests.  P"], pattern: /^Ran \d+ tests?\. +PASS: /, act: (outline) => outline.finishRun() },
];

export const ctestCues: Cue[] = [
  {
    markers: ["***Failed", "***Exception", "***Timeout", "***Not Run", "aborted***"],
    pattern: /^\d+\/\d+ Test +#\d+: (\S+) \.*(?:Subprocess aborted|Child aborted)?\*\*\*(\w+)/,
    act(outline, [, test, outcome], line) {
      outline.open({ frame: "test", test, status: outcome === "Timeout" ? "TIMEOUT" : "FAIL" }, line);
    },
  },
  {
    markers: ["tests passed, "],
    pattern: /^(?:Start +\d+: |\d+\/\d+ Test +#\d+: |\d+% (tests passed), )/,
    act(outline, [, isSummary], line) {
      outline.close(line);
      if (isSummary) outline.finishedRuns++;
    },
  },
];

/** The OpenMP Validation and Verification suite prints a result, and then the test's output. */
export const openmpVvCues: Cue[] = [
  {
    markers: ["FAIL. exit", "PASS. exit", "o: FAIL", "HAS TIMEOUT"],
    pattern: /^(?:\S*\/)?([^\s/]+?\.(?:c|cpp|[fF]90))(?:\.o|\.run)?: (PASS|FAIL|TEST HAS TIMEOUT)\b/,
    act(outline, [, test, outcome], line) {
      outline.open(outcome === "PASS" ? { frame: "passed", test } : { frame: "test", test, status: "FAIL" }, line);
    },
  },
  {
    markers: [" DONE===="],
    pattern: /^====[A-Z ]+ DONE====/,
    endsLitTest: true,
    act(outline, _, line) {
      outline.closeWith(line);
      outline.finishedRuns++;
    },
  },
];
