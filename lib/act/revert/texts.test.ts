import fc from "fast-check";
import { expect, test } from "vitest";
import { findLinks } from "@/lib/triage/chains";
import { commitMessage, issueTitle, noticeToAuthor } from "./texts";

const SHA = "a1".repeat(20);
const pieces = [
  "`",
  "```",
  "````",
  "~~~",
  "\n",
  "\r",
  "\n\n",
  " ",
  "@author-3",
  "Fixes #12",
  "<img src=x>",
  "[a](b)",
  "\\",
  "\x1b[2J",
  "x",
];
const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));

const story = fc.record({
  commits: fc.constant([{ sha: SHA, subject: "Teach @author-3's `fold`" }]),
  certainty: fc.constant("appears to cause"),
  reasons: fc.array(
    text.map((name) => `changes \`${name}\``),
    { maxLength: 2 },
  ),
  cause: text,
  test: fc.option(text),
  testCount: fc.constant(2),
  builds: fc.array(
    fc.record({ builder: text, number: fc.constant(1), url: text.map((end) => `https://ci.example.com/#/${end}`) }),
    { maxLength: 2 },
  ),
  builderCount: fc.constant(3),
  excerpt: fc.array(text, { maxLength: 4 }),
  reproducer: fc.record({ builder: text, revision: fc.constant(SHA), shell: fc.constant("sh"), commands: text }),
});

/** What CommonMark leaves outside code blocks, code spans, escapes and links' targets. */
function prose(markdown) {
  return markdown
    .replace(/^(`{3,})[^`\n]*\n[\s\S]*?^ {0,3}\1`* *$/gm, "")
    .replace(/\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)/g, "")
    .replace(/\[build 1\]\(https:[^\s()]+\)/g, "");
}

test("no text from a log becomes markup, a mention or a reference in the notice", () => {
  fc.assert(
    fc.property(story, (given) => {
      const notice = noticeToAuthor(given);
      expect(notice).not.toMatch(/[^\P{Cc}\n]/u);
      expect(prose(notice)).not.toMatch(/[`<[~]|@\w|#\d/);
      expect(prose(notice)).toMatch(/reland it with a fix\.\n$/);
    }),
  );
});

test("titles and commit messages mention nobody and close no issue", () => {
  fc.assert(
    fc.property(story, (given) => {
      const withoutUrls = commitMessage(given).replace(/https:\S+/g, "");
      expect(`${issueTitle(given)} ${withoutUrls}`).not.toMatch(/\B@\w|#\d/);
      expect(issueTitle(given)).not.toContain("\n");
    }),
  );
});

test("the commit message is understood as the revert of the whole set", () => {
  const [given] = fc.sample(story, 1);
  const files = [{ path: "a.c", added: 1, removed: 1 }];
  const set = [SHA, "b2".repeat(20)].map((sha, position) => ({
    sha,
    position,
    subject: `Change ${position}`,
    body: "",
    files,
  }));
  const excerpt = ["error: partial specialization is not allowed"];
  const [subject, ...body] = commitMessage({ ...given, excerpt, commits: set.toReversed() }).split("\n");
  const links = findLinks([...set, { sha: "c3".repeat(20), position: 2, subject, body: body.join("\n"), files }]);
  expect(links.map(({ kind, to, partial }) => [kind, to, partial]).sort()).toEqual(
    set.map(({ sha }) => ["reverts", sha, false]),
  );
});
