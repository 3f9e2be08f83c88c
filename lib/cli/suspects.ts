import { InvalidArgumentError, type Command } from "commander";
import { UserError } from "@/lib/errors";
import { shortSha } from "@/lib/triage/commit";
import { percent } from "@/lib/triage/figures";
import type { Evidence, Ranking, Suspect } from "@/lib/triage/suspects";
import { bytesOf, CONFIG_FILE, localPatterns } from "./logs/files";
import { jsonOption, wholeNumber, type JsonOption } from "./shared/options";
import { print } from "./shared/print";

const MAX_COMMITS = 20_000;

interface Options extends JsonOption {
  repo: string;
  range: [string, string];
  top: number;
  projects?: string[];
  config?: string;
}

type Report = Omit<Ranking, "suspects"> & { suspects: (Suspect & { subject: string })[] };

function twoRevisions(range: string): [string, string] {
  const [after, upTo, ...rest] = range.split("..");
  if (!after || upTo === undefined || upTo.startsWith(".") || rest.length > 0) {
    throw new InvalidArgumentError("It must be GOOD..BAD.");
  }
  return [after, upTo || "HEAD"];
}

async function readEvidence(file: string, config: string | undefined): Promise<Evidence> {
  const [{ createParser }, { peek, savedText }, { evidenceOfLog }] = await Promise.all([
    import("@/lib/parse"),
    import("@/lib/sources/saved-text"),
    import("@/lib/triage/suspects/evidence"),
  ]);
  const parser = createParser({ failed: true, patterns: await localPatterns(config) });
  const [start, bytes] = await peek(savedText(bytesOf(file)));
  for await (const chunk of bytes) parser.write(chunk);
  if (!start.toString().trim()) throw new UserError("invalid", "The log is empty.");
  return evidenceOfLog(parser.end().failures, start);
}

async function rank(file: string, { repo, range, projects, config }: Options): Promise<Report> {
  const [{ listRange }, { readCommits }, { loadDiffFacts }, { rankSuspects }] = await Promise.all([
    import("@/lib/git/revisions"),
    import("@/lib/git/read-commits"),
    import("@/lib/git/suspect-diffs"),
    import("@/lib/triage/suspects"),
  ]);
  const shas = await listRange(repo, ...range);
  if (shas.length === 0)
    throw new UserError("invalid", `${range.join("..")} holds no commits. The last pass comes first.`);
  if (shas.length > MAX_COMMITS) {
    throw new UserError("too-large", `The range has ${shas.length} commits, and at most ${MAX_COMMITS} are ranked.`);
  }
  const evidence = await readEvidence(file, config);
  const candidates = await readCommits(repo, shas);
  const ranking = rankSuspects({
    evidence,
    candidates,
    projects,
    diffs: await loadDiffFacts(repo, evidence, candidates),
  });
  const subjects = new Map(candidates.map(({ sha, subject }) => [sha, subject]));
  return {
    ...ranking,
    suspects: ranking.suspects.map((suspect) => ({ ...suspect, subject: subjects.get(suspect.sha) ?? "" })),
  };
}

function describe({ suspects, none }: Report, top: number): string {
  const share = (probability: number): string => percent(probability).padStart(4);
  const rest = suspects.slice(top);
  return [
    ...suspects
      .slice(0, top)
      .flatMap(({ sha, subject, probability, reasons }) => [
        `${share(probability)}  ${shortSha(sha)}  ${subject}`,
        ...reasons.map(({ text, effect }) => `      ${effect === "for" ? "+" : "-"} ${text}`),
      ]),
    ...(rest.length > 0
      ? [`${share(rest.reduce((sum, { probability }) => sum + probability, 0))}  ${rest.length} more`]
      : []),
    `${share(none)}  none of these`,
  ].join("\n");
}

export function register(program: Command): void {
  program
    .command("suspects")
    .description("rank the commits of a range as the cause of a failure; needs no server or database")
    .argument("<log>", "a log, a failure mail or the names of failing tests; - for standard input")
    .option("--repo <dir>", "the git repository, which is only read", ".")
    .requiredOption("--range <good..bad>", "the last pass and the first failure", twoRevisions)
    .option("--projects <names>", "the top-level folders that the bot builds, such as clang,lld", (names) =>
      names.split(","),
    )
    .option("--top <count>", "how many commits to show; --json gives all", wholeNumber, 5)
    .option("--config <file>", `the project's own patterns (default: ${CONFIG_FILE}, if it is in this folder)`)
    .addOption(jsonOption())
    .action(async (file: string, options: Options) =>
      print(options, await rank(file, options), (report) => describe(report, options.top)),
    );
}
