import { quote } from "shlex";
import { shortSha } from "@/lib/triage/commit";
import { counted } from "@/lib/triage/figures";
import { defused, fenced, indented, inlineCode, oneLine, safeUrl, withoutMentions } from "./quote";

/** What the texts say of an incident. Any string may come from a log or a commit. */
export interface RevertStory {
  /** Newest first, so the culprit is last. */
  commits: { sha: string; subject: string }[];
  /** How sure it is, as in "This commit ___ a failure". */
  certainty: "causes" | "appears to cause" | "may have caused";
  /** The evidence against the commit; names stand between backticks. */
  reasons: string[];
  cause: string;
  test: string | null;
  testCount: number;
  builds: { builder: string; number: number; url: string | null }[];
  builderCount: number;
  excerpt: string[];
  reproducer: { builder: string; revision: string | null; shell: string; commands: string } | null;
}

const EXCERPT = { lines: 25, width: 300 };
const MAX_COMMANDS = 8000;

const cut = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}...` : text);
const culpritOf = ({ commits }: RevertStory) => commits.at(-1) ?? { sha: "", subject: "" };

function excerptOf({ excerpt, cause }: RevertStory): string {
  const lines = excerpt.length > 0 ? excerpt : [cause];
  return lines
    .slice(0, EXCERPT.lines)
    .map((line) => cut(line, EXCERPT.width))
    .join("\n");
}

function whatFails({ test, testCount, builderCount }: RevertStory, name: (text: string) => string): string {
  const others = testCount > 1 ? ` and ${counted(testCount - 1, "other test")}` : "";
  return `a failure ${test ? `of ${name(cut(test, EXCERPT.width))}${others} ` : ""}on ${counted(builderCount, "bot")}`;
}

const moreBuilds = ({ builds, builderCount }: RevertStory): string[] =>
  builderCount > builds.length ? [`- and ${builderCount - builds.length} more`] : [];

const paragraphs = (...parts: (string | false | null)[]): string => `${parts.filter(Boolean).join("\n\n")}\n`;

export const revertLines = (shas: string[]): string => shas.map((sha) => `This reverts commit ${sha}.`).join("\n");

export function commitMessage(story: RevertStory): string {
  const { commits, builds, reproducer } = story;
  const followUps = commits.length - 1;
  const plain = (text: string): string => defused(oneLine(text));
  const failing = builds.map(({ builder, number, url }) => `- ${plain(builder)}: ${safeUrl(url) ?? `build ${number}`}`);
  return paragraphs(
    `Revert "${withoutMentions(oneLine(culpritOf(story).subject))}"${followUps > 0 ? ` and its follow-up${followUps > 1 ? "s" : ""}` : ""}`,
    `The change ${story.certainty} ${whatFails(story, plain)}:`,
    indented(excerptOf(story)),
    ["Failing builds:", ...failing, ...moreBuilds(story)].join("\n"),
    reproducer && `To reproduce, with the sources in $SRC and a build folder in $BUILD:`,
    reproducer && indented(cut(reproducer.commands, MAX_COMMANDS)),
    revertLines(commits.map(({ sha }) => sha)),
  );
}

/** Reasons quote names from logs and diffs, which may hold backticks of their own, so the prose is escaped too. */
function reasonLine(reason: string): string {
  const prose = (text: string): string => defused(text).replace(/[\\*_[\]<>&~|]|:(?=\/)|(?<=www)\./g, "\\$&");
  // The space keeps two spans from running into one.
  return oneLine(reason)
    .split("`")
    .map((part, index) => (index % 2 ? inlineCode(part) : prose(part) || " "))
    .join("")
    .trim();
}

/** Markdown for the author: why, the failing builds, the excerpt, the reproducer and what is proposed. */
export function noticeToAuthor(story: RevertStory): string {
  const { commits, builds, reasons, reproducer } = story;
  const { sha, subject } = culpritOf(story);
  const failing = builds.map(({ builder, number, url }) => {
    const target = safeUrl(url);
    return `- On ${inlineCode(builder)}: ${target ? `[build ${number}](${target})` : `build ${number}`}`;
  });
  const followUps = commits.slice(0, -1).map((commit) => `- ${commit.sha} ${inlineCode(commit.subject)}`);
  const proposal =
    story.certainty === "may have caused"
      ? "Could you take a look? If it is the cause and no quick fix is at hand, it should be reverted"
      : "To get the bots green again, the proposal is to revert it now and reland it with a fix";
  return paragraphs(
    `Commit ${sha} (${inlineCode(subject)}) ${story.certainty} ${whatFails(story, inlineCode)}:`,
    fenced(excerptOf(story)),
    ["Failing builds:", ...failing, ...moreBuilds(story)].join("\n"),
    reasons.length > 0 && ["Why this commit:", ...reasons.map((reason) => `- ${reasonLine(reason)}`)].join("\n"),
    reproducer &&
      `To reproduce what ${inlineCode(reproducer.builder)} saw, with \`$SRC\` a checkout of ${inlineCode(shortSha(reproducer.revision ?? sha))} and \`$BUILD\` a build folder:`,
    reproducer && fenced(cut(reproducer.commands, MAX_COMMANDS), reproducer.shell),
    followUps.length > 0 ? [`${proposal}, along with what depends on it:`, ...followUps].join("\n") : `${proposal}.`,
  );
}

export const issueTitle = (story: RevertStory): string =>
  `${shortSha(culpritOf(story).sha)} ${story.certainty} ${story.test ? "a failure of " : ""}${defused(cut(oneLine(story.test ?? story.cause), 150))}`;

/** `--mainline` lets a merge be reverted, and does nothing to other commits. */
export function revertCommands(shas: string[], message: string): string {
  return `git revert --no-commit --mainline=1 ${shas.map((sha) => quote(sha)).join(" ")} &&\ngit commit --message ${quote(message.trim())}\n`;
}
