import { sumBy } from "es-toolkit";
import { isSameFile, type Place } from "../layout";
import { failingTestsIn } from "./places";
import { acquits, scaled, speaksAgainst, speaksFor, when } from "./signal";

const LARGE = 300;
const MANY_FILES = 10;
/** What a file counts for where its lines were not counted. */
const USUAL_LINES = 20;

const TIDYING =
  /\b(?:NFCI?|no functional(?:ity)? changes?|typos?|comments?|whitespace|spelling|formatting|indentation|unused|80.col\w*|tidy up|clean ?up|remove dead)\b/i;
const REPAIR = /\b(?:unbreak|silence|appease|xfail|fix\w*\b.{1,40}\b(?:build|bots?|buildbots?|warnings?|tests?))\b/i;
const RELAND =
  /\bre-?(?:land|appl[yi]|commit|submit|instat|enabl)|revert "revert|\bbring\b.{1,40}\bback\b|\b(?:take|try|attempt) #?\d/i;
const REVERT = /^(?:\[[^\]]*\] ?)*(?:\w+ly )?(?:revert|back(?:ing)? out)/i;

/** What sort of change it is, whatever failed. */
export const kindSignals = {
  size: speaksFor(({ files }) => {
    const code = files.filter(({ role }) => role !== "docs" && role !== "test");
    const lines = sumBy(code, ({ added, removed }) => (added === null ? USUAL_LINES : added + (removed ?? 0) / 2));
    return { strength: scaled(lines, LARGE), reason: lines >= LARGE ? "a large change" : null };
  }),

  explained: speaksFor(({ commit }) => when(true, null, scaled((commit.subject.length + commit.body.length) / 50, 12))),

  addsCode: speaksFor(({ code }) =>
    when(
      code.some(({ added, removed }) => removed === 0 && (added ?? 0) > 40),
      null,
    ),
  ),

  changesBehaviour: speaksFor(({ code, tests }) =>
    when(code.length > 0 && tests.length > 0, "changes both code and tests"),
  ),

  rewritesTests: speaksFor(({ code, tests }, { clues }) => {
    const { length } = tests.filter(({ removed }) => removed);
    return when(code.length > 0 && clues.phase === "test", `had to update ${length} tests`, scaled(length, 20));
  }),

  // It touches whatever the failure names, by chance.
  sweeps: speaksAgainst(({ code }) =>
    when(
      code.length > MANY_FILES,
      `a sweep over ${code.length} files`,
      Math.min(2, Math.log(code.length / MANY_FILES)),
    ),
  ),

  noCode: speaksAgainst(({ code }, { clues }) => when(code.length === 0 && clues.phase === "test", null)),

  // Docs are built too, and then a failure names the file.
  onlyDocs: acquits(({ files }, { clues }) => {
    const isInert = (file: Place): boolean =>
      file.role === "docs" && ![...clues.files, ...clues.tests].some((clue) => isSameFile(file, clue));
    return when(files.length > 0 && files.every(isInert), "only docs");
  }, 5),

  onlyTests: speaksAgainst((profile, range) => {
    const { files, tests } = profile;
    const isOnlyTests = tests.length > 0 && files.every(({ role }) => role === "test" || role === "docs");
    const isNamed = failingTestsIn(profile, range).length > 0;
    return when(isOnlyTests && !isNamed && range.clues.tests.length > 0, "only tests, and not the failing one");
  }, 1.5),

  tidies: speaksAgainst(({ commit }) => when(TIDYING.test(commit.subject), "its title says that it only tidies")),

  repairs: speaksAgainst(({ commit }) => when(REPAIR.test(commit.subject), "it repairs a build or a test")),

  relands: speaksFor(({ commit }) =>
    when(RELAND.test(`${commit.subject} ${commit.body.slice(0, 200)}`), "it lands a change again"),
  ),

  reverts: speaksAgainst(({ commit }) =>
    when(REVERT.test(commit.subject) && !RELAND.test(commit.subject), "it is a revert, which restores what worked"),
  ),
};
