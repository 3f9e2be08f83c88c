import type { Cue } from "./outline";

function failedCommand(target: string, endsLitTest: boolean): Cue {
  return {
    markers: ["FAILED: "],
    pattern: new RegExp(String.raw`^FAILED: (?:\[code=-?\d+\] )?(${target})`),
    endsLitTest,
    needsSurroundings: true,
    act(outline, match, line) {
      outline.open({ frame: "command", status: "FAIL", target: match[1] }, line);
      outline.failure ??= line;
    },
  };
}

/** ninja and make */
export const buildCues: Cue[] = [
  // A test may print the same word, but hardly with a path after it.
  failedCommand(String.raw`[^\s/\\]*[/\\]\S+`, true),
  failedCommand(String.raw`\S+`, false),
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
    markers: [": *** ["],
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
