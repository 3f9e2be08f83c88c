import type { Cue } from "./outline";

/** ninja and make */
export const buildCues: Cue[] = [
  {
    markers: ["FAILED: "],
    pattern: /^FAILED: (?:\[code=-?\d+\] )?(\S+)/,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, [, target], line) {
      outline.open({ frame: "command", status: "FAIL", target }, line);
      outline.failure ??= line;
    },
  },
  {
    markers: [],
    pattern: /^(?:\d+\.\d+ )?\[(?:\d+% )?\d+\/\d+(?:\/\d+)?\] /,
    act(outline, _, line) {
      const { section } = outline;
      if (section.frame === "test" && section.target) section.status = "FAIL";
      section.succeeded = section.afterProgress;
      outline.open({ frame: "loose", afterProgress: true }, line);
    },
  },
  {
    markers: ["ninja: build stopped"],
    pattern: /^ninja: build stopped/,
    endsLitTest: true,
    needsSurroundings: true,
    act(outline, _, line) {
      if (outline.section.frame === "test") outline.section.status ??= "FAIL";
      outline.close(line);
      outline.failure ??= line;
    },
  },
  {
    markers: [": *** "],
    pattern: /^\S*make(?:\.exe)?(?:\[\d+\])?: \*\*\* \[(?:[^\]:]+:\d+: )?([^\]]+)\] Error \d+$/,
    needsSurroundings: true,
    act(outline, [, target], line) {
      outline.failure ??= line;
      if (outline.section.frame === "command") return;
      outline.section.target ??= target;
      outline.closeWith(line);
    },
  },
  {
    markers: ["Configuring incomplete"],
    pattern: /^-- Configuring incomplete/,
    act(outline, _, line) {
      outline.failure ??= line;
      if (outline.section.frame === "loose") outline.closeWith(line);
    },
  },
];
