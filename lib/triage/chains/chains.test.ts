import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findLinks, orphanReverts } from ".";
import { ChainGraph } from "./graph";
import { inversePatchId, PatchIdBuilder } from "./patch-id";

const shaOf = (n) => createHash("sha1").update(String(n)).digest("hex");

/** Each commit is a message and a diff of words such as "a.c+x" and "a.c-x". Commit n is r5000n, from PR #10n. */
function history(...commits) {
  return commits.map(([message, diff], n) => {
    const patch = new PatchIdBuilder();
    const files = new Map();
    for (const [, path, sign, line] of diff.matchAll(/(\S+)([+-])(\w+)/g)) {
      patch.add(path, line, sign === "+" ? 1 : -1);
      if (!files.has(path)) files.set(path, { path, added: 0, removed: 0 });
      files.get(path)[sign === "+" ? "added" : "removed"]++;
    }
    const [subject, ...body] = message.split("\n");
    const facts = { subject: `${subject} (#10${n})`, body: [...body, "", `llvm-svn: 5000${n}`].join("\n").trim() };
    return { sha: shaOf(n), position: n, ...facts, files: [...files.values()], patchId: patch.id };
  });
}

function linksIn(commits) {
  const at = (sha) => commits.findIndex((commit) => commit.sha === sha);
  const links = findLinks(commits, { repository: "example/project" });
  const graph = new ChainGraph(links, at);
  return {
    links: links
      .map(({ from, kind, to, partial }) => `${at(from)} ${partial ? "partly " : ""}${kind} ${at(to)}`)
      .sort(),
    state: (n) => graph.standing(shaOf(n)).state,
    timeline: (n) => graph.timeline(shaOf(n)).map(({ sha, role }) => `${at(sha)} ${role}`),
  };
}

const FOLD = ["[Opt] Fold nested selects\nDifferential Revision: https://reviews.llvm.org/D777", "a.c+x a.c+y t.ll+z"];
const UNFOLD = "a.c-x a.c-y t.ll-z";
/** As after a conflict: no diff gives the answer away. */
const ROUGHLY_UNFOLD = "a.c-x a.c-w t.ll-z";
const OTHER = ["Rename a helper", "a.c+new a.c-old"];

test.each([
  `Back to green\nThis reverts commit ${shaOf(0)}.`,
  `Revert ${shaOf(0).slice(0, 8)}`,
  `Revert https://github.com/example/project/commit/${shaOf(0)}`,
  `Revert rG${shaOf(0).slice(0, 12)}`,
  "Revert r50000, it broke the bots after r50001",
  "[Opt] Temporarily back out rL50000.",
  "Reverting 50000 since 50001 needs it gone",
  "Revert https://reviews.llvm.org/rL50000",
  "Revert D777",
  "Roll back https://reviews.llvm.org/D777",
  "Revert #100",
  "Unbreak the bots\nReverts example/project#100",
  "Revert https://github.com/example/project/pull/100",
  'Revert "[Opt] Fold nested selects"',
  'Revert "[Opt] Fold nested selects (#100)"\nThe partial specialization is wrong.',
  "Revert my select folding patch",
])("a revert is linked by its wording: %s", (message) => {
  expect(linksIn(history(FOLD, OTHER, [message, ROUGHLY_UNFOLD])).links).toEqual(["2 reverts 0"]);
});

test.each([
  "Add logging\nI will revert r50000 if this does not help.",
  "Add logging\nReverts other/project#100",
  "Revert to the old layout for tables",
  "Fix a crash\n#100 0x00005 in main",
  "Attempt #100 to fix the bots",
  "Fix the 100 slowest tests",
])("no link is made for: %s", (message) => {
  expect(linksIn(history(FOLD, OTHER, [message, "a.c+log b.c+log"])).links).toEqual([]);
});

test("a revert whose target is unknown is told from a commit that is only about reverts", () => {
  const subjects = ['Revert "Long ago"', "[X] Temporarily revert r123", "List reverts by date", "Show a filed revert"];
  const commits = history(...subjects.map((subject) => [subject, ""]));
  expect(orphanReverts(commits, [])).toEqual(commits.slice(0, 2));
});

describe("reverts", () => {
  const FIX = ["Handle vectors", "a.c+v"];

  test("unannounced, by the inverse of one patch or of a series, but not by line counts against the diff", () => {
    expect(linksIn(history(FOLD, OTHER, ["Oops", UNFOLD])).links).toEqual(["2 reverts 0"]);
    expect(linksIn(history(FOLD, FIX, ["Oops", `${UNFOLD} a.c-v`])).links).toEqual(["2 reverts 0", "2 reverts 1"]);
    expect(linksIn(history(FOLD, ["Drop dead code", "a.c-p a.c-q t.ll-r"])).links).toEqual([]);
  });

  test.each(["Revert r50000 and r50001", "Revert r50000-r50001", "Revert #100 and its follow-up"])("%s", (message) => {
    expect(linksIn(history(FOLD, FIX, OTHER, [message, `${UNFOLD} a.c-v`])).links).toEqual([
      "3 reverts 0",
      "3 reverts 1",
    ]);
  });

  test.each(["Partially revert #100", "Revert the test part of #100", "Revert #100"])("partial: %s", (message) => {
    const { links, state } = linksIn(history(FOLD, [message, "t.ll-z"]));
    expect([links, state(0)]).toEqual([["1 partly reverts 0"], "partly-reverted"]);
  });
});

test.each([
  'Reland "[Opt] Fold nested selects"',
  "Reapply: [Opt] Fold nested selects",
  "Re-commit r50000, reverted in r50001, with a fix",
  "[Opt] Fold nested selects (take 2)",
  "Fold selects, carefully\nDifferential Revision: https://reviews.llvm.org/D777",
  `Revert "Revert "[Opt] Fold nested selects""\nThis reverts commit ${shaOf(1)}.`,
])("a changed reland is linked to the original: %s", (message) => {
  const { links, state } = linksIn(history(FOLD, ["Revert #100", UNFOLD], [message, "a.c+x a.c+y a.c+fix t.ll+z"]));
  expect([links.filter((link) => link.includes("relands")), state(0)]).toEqual([["2 relands 0"], "relanded"]);
});

test("failed follow-ups and their revert are one chain, from whichever commit it is seen", () => {
  const { timeline, state } = linksIn(
    history(
      FOLD,
      ["Loosen the test after r50000", "t.ll+any"],
      OTHER,
      ["Drop a check\nDiff: D777", "t.ll-check"],
      ["Give it a default", "b.c+default"],
      ["Revert r50000 and follow-ups r50001, r50003 and r50004", `${UNFOLD} t.ll-any t.ll+check b.c-default`],
    ),
  );
  for (const n of [0, 1, 3, 5])
    expect(timeline(n)).toEqual(["0 landed", "1 follow-up", "3 follow-up", "4 follow-up", "5 revert"]);
  expect([0, 2, 4].map(state)).toEqual(["reverted", "landed", "reverted"]);
});

test("however often a change goes out and back, announced or not, every landing knows whether it is in", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom("nested", "hash", "silent"), { minLength: 1, maxLength: 8 }), (styles) => {
      const commits = [FOLD];
      for (const [n, style] of styles.entries()) {
        const nested = `Revert "${commits[n][0].split("\n")[0]}"\nThis reverts commit ${shaOf(n)}.`;
        commits.push([{ nested, hash: `Revert ${shaOf(n)}`, silent: `Change ${n}` }[style], n % 2 ? FOLD[1] : UNFOLD]);
      }
      const { state, timeline } = linksIn(history(...commits));
      const isOut = styles.length % 2 === 1;
      for (let n = 0; n < styles.length; n += 2) expect(state(n)).toBe(isOut ? "reverted" : "relanded");
      expect(timeline(0)).toEqual(commits.map((_, n) => `${n} ${n === 0 ? "landed" : n % 2 ? "revert" : "reland"}`));
    }),
  );
});

test("any message gives links that point back, once each", () => {
  const word = fc.constantFrom(
    "Revert",
    "Reland",
    "fix",
    '"',
    "\n",
    "#100",
    "#101",
    "#109",
    "r50000-r50003",
    "D777",
    shaOf(1),
    "(",
  );
  const commit = fc.tuple(
    fc.array(fc.oneof(word, fc.string())).map((words) => words.join(" ")),
    fc.constantFrom(FOLD[1], UNFOLD, OTHER[1], ""),
  );
  fc.assert(
    fc.property(fc.array(commit, { maxLength: 6 }), (commits) => {
      const { links } = linksIn(history(...commits));
      expect(new Set(links).size).toBe(links.length);
      for (const link of links) expect(Number(link[0])).toBeGreaterThan(Number(link.at(-1)));
    }),
  );
});

test("a patch id ignores order and white space, and a revert's is its inverse", () => {
  const idOf = (lines, sign) => {
    const patch = new PatchIdBuilder();
    for (const line of lines) patch.add("a.c", line, sign);
    return patch.id;
  };
  fc.assert(
    fc.property(fc.array(fc.stringMatching(/^\w+$/), { minLength: 1 }), (lines) => {
      expect(idOf(lines.map((line) => `  ${line}\r`).reverse(), -1)).toBe(inversePatchId(idOf(lines, 1)));
    }),
  );
});
