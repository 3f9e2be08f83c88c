import { uniq } from "es-toolkit";
import type { ChangedFile, CommitRecord } from "@/lib/triage/commit";
import { COMMIT_MINUTES } from "./builders";
import { at, type Dice } from "./dice";
import { createBreak, type Break } from "./faults";
import { anyTest, functionName, sourcePath, word, type Component } from "./project";

export interface History {
  /** A commit's index is its position. */
  commits: CommitRecord[];
  breaks: Break[];
}

type Change = Pick<CommitRecord, "subject" | "body" | "files" | "hunks">;

/** The fleet is green at first, so that the first breaks have passes before them. */
const QUIET_START = 60;

const changed = (dice: Dice, path: string): ChangedFile => ({
  path,
  added: Math.floor(dice.spread(1, 200)),
  removed: Math.floor(dice.spread(1, 60)) - 1,
});

/** A culprit is one of these with, at most, a few files added: nothing else sets it apart. */
function ordinaryChange(dice: Dice, component: Component): Change {
  const classes = uniq(Array.from({ length: dice.spread(1, 5) }, () => dice.popular(component.classes)));
  const tests = Array.from({ length: dice.spread(1, 6) - 0.5 }, () => anyTest(dice, component).path);
  const verb = dice.pick(["Add", "Handle", "Improve", "Remove", "Simplify", "Support", "Fix"]);
  return {
    subject: `[${component.name}] ${verb} ${word(dice)} ${word(dice)} in ${word(dice)}s`,
    body: `This makes the ${word(dice)} of a ${word(dice)} follow its ${word(dice)}.`,
    files: uniq([...classes.map((name) => sourcePath(component, name)), ...tests]).map((path) => changed(dice, path)),
    hunks: classes.map((name) => `${name}::${functionName(dice)}`),
  };
}

function innocentChange(dice: Dice, components: Component[]): Change {
  if (dice.chance(0.9)) return ordinaryChange(dice, dice.popular(components));
  const topic = word(dice);
  return {
    subject: `[docs] Describe ${topic}s`,
    body: "",
    files: [changed(dice, `llvm/docs/${topic}.rst`)],
    hunks: [],
  };
}

function culpritChange(dice: Dice, components: Component[], { component, site, tests }: Break): Change {
  // Some break a part that they do not touch at all.
  if (dice.chance(0.15)) {
    const below = components.filter(({ project }) => project === "llvm" || project === component.project);
    return ordinaryChange(dice, dice.popular(below));
  }
  const change = ordinaryChange(dice, component);
  const touchesSite = dice.chance(0.55);
  const paths = [...(touchesSite ? [sourcePath(component, site.className)] : [])];
  if (tests[0] && dice.chance(0.4)) paths.push(tests[0].path);
  const added = paths.filter((path) => !change.files.some((file) => file.path === path));
  return {
    ...change,
    files: [...change.files, ...added.map((path) => changed(dice, path))],
    hunks: [...change.hunks, ...(touchesSite && dice.chance(0.5) ? [`${site.className}::${site.functionName}`] : [])],
  };
}

function endingChange(dice: Dice, culprit: CommitRecord, { component, tests }: Break): Change {
  const ending = dice.weighted({ revert: 55, fix: 40, disable: tests.length > 0 ? 5 : 0 });
  if (ending === "revert") {
    const files = culprit.files.map(({ path, added, removed }) => ({ path, added: removed, removed: added }));
    return {
      subject: `Revert "${culprit.subject}"`,
      body: `This reverts commit ${culprit.sha}.`,
      files,
      hunks: culprit.hunks,
    };
  }
  if (ending === "disable") {
    const files = tests.map(({ path }) => ({ path, added: 1, removed: 0, tests: "disables" as const }));
    return { subject: `[${component.name}] Mark failing tests as unsupported`, body: "", files, hunks: [] };
  }
  const after = dice.chance(0.5) ? ` after ${culprit.sha.slice(0, 12)}` : "";
  return {
    subject: `[${component.name}] Fix the bots${after}`,
    body: "",
    files: [changed(dice, dice.pick(culprit.files).path)],
    hunks: [],
  };
}

export interface HistorySize {
  commits: number;
  commitsPerBreak: number;
  /** When the last commit lands, in milliseconds. */
  end: number;
}

export function createHistory(dice: Dice, components: Component[], size: HistorySize): History {
  const history: History = { commits: [], breaks: [] };
  const endings = new Map<number, Break>();

  function changeAt(position: number): Change {
    const ended = endings.get(position);
    if (ended) return endingChange(dice, at(history.commits, ended.from), ended);
    if (position < QUIET_START || !dice.chance(1 / size.commitsPerBreak)) return innocentChange(dice, components);
    const fault = createBreak(dice, dice.popular(components), position);
    while (endings.has(fault.until)) fault.until++;
    endings.set(fault.until, fault);
    history.breaks.push(fault);
    return culpritChange(dice, components, fault);
  }

  for (let position = 0; position < size.commits; position++) {
    const change = changeAt(position);
    const authorName = `author-${Math.floor(dice.spread(1, 400))}`;
    history.commits.push({
      ...change,
      subject: `${change.subject} (#${100_000 + position})`,
      sha: dice.hex(40),
      authorName,
      authorEmail: `${authorName}@example.com`,
      time: new Date(size.end - (size.commits - 1 - position) * COMMIT_MINUTES * 60_000),
      patchId: null,
    });
  }
  return history;
}
