import { readFile, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { Option, type Command } from "commander";
import { revertCommands } from "@/lib/act/revert/texts";
import {
  createFiling,
  FILING_KINDS,
  getRevertPlan,
  listFilings,
  previewFiling,
  type Filing,
  type FilingKind,
  type FilingPreview,
  type FilingRequest,
  type RevertPlan,
  type RevertTrial,
} from "@/lib/api/filings";
import { messageOf, UserError } from "@/lib/errors";
import { shortSha } from "@/lib/triage/commit";
import { confirm } from "./shared/confirm";
import { withSession, type Session } from "./shared/connect";
import { wholeNumber, withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, printable, table } from "./shared/print";

interface Options extends ConnectionOptions, JsonOption {
  commit?: string;
  patch?: string;
  message?: string;
  notice?: string;
  file?: FilingKind;
  preview?: boolean;
  yes?: boolean;
}

const section = (title: string, text: string | null): string | null =>
  text ? `--- ${title}\n${text.trimEnd()}` : null;
const sections = (...parts: (string | null)[]): string => parts.filter(Boolean).join("\n\n");

function describeTrial(trial: RevertTrial): string {
  switch (trial.outcome) {
    case "clean":
      return `It applies cleanly to ${shortSha(trial.tip)}.`;
    case "already-reverted":
      return `It is already reverted at ${shortSha(trial.tip)}.`;
    case "not-tried":
      return `It was not tried: ${trial.reason}`;
    case "conflicts":
      return sections(
        `Reverting ${shortSha(trial.sha)} conflicts with ${shortSha(trial.tip)}.`,
        ...trial.conflicts.map(({ path, excerpt }) => section(`Conflict in ${path}`, excerpt)),
      );
  }
}

const describeFiling = ({ kind, status, url, problem }: Filing): string =>
  [`${kind}: ${status}`, problem, url].filter(Boolean).join(" ");

function describePlan({
  commits,
  trial,
  cautions,
  commands,
  notice,
  filings,
}: RevertPlan & { filings: Filing[] }): string {
  const isNeeded = trial.outcome !== "already-reverted";
  return sections(
    section("Revert set", table(commits.map(({ commit, why }) => [shortSha(commit.sha), why, commit.subject]))),
    describeTrial(trial),
    section("Caution", cautions.join("\n")),
    section("Commands, in an up-to-date checkout", isNeeded ? commands : null),
    section("Notice to the author", isNeeded ? notice : null),
    section("Filed", filings.map(describeFiling).join("\n")),
  );
}

function describePreview({
  kind,
  destination,
  title,
  body,
  message,
  patch,
  cautions,
  obstacles,
  link,
}: FilingPreview): string {
  return sections(
    section(destination, kind === "comment" ? body : `${title}\n\n${body}`),
    section("Commit message", message),
    section("Patch", patch),
    section("Caution", cautions.join("\n")),
    section("It cannot be sent from here", obstacles.length > 0 ? sections(...obstacles, link) : null),
  );
}

async function readEdit(file: string | undefined): Promise<string | undefined> {
  if (file === undefined) return undefined;
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new UserError("invalid", `Cannot read ${file}: ${messageOf(error)}`);
  });
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

async function showPlan({ api }: Session, request: Omit<FilingRequest, "kind">, options: Options): Promise<void> {
  const { id, commit } = request;
  const plan = await api(getRevertPlan, { id, commit });
  const { message = plan.message, notice = plan.notice } = request;
  const commands = revertCommands(
    plan.commits.map(({ commit }) => commit.sha),
    message,
  );
  print(options, { ...plan, message, notice, commands, filings: (await api(listFilings, { id })).items }, describePlan);
  if (options.patch === undefined) return;
  if (plan.trial.outcome !== "clean" || plan.trial.patch === null)
    throw new UserError("conflict", "There is no patch to write.");
  await writeFile(options.patch, plan.trial.patch).catch((error: unknown) => {
    throw new UserError("invalid", `Cannot write ${options.patch}: ${messageOf(error)}`);
  });
}

/** Waits for the first try's outcome. Later ones are the server's business. */
async function firstOutcome(
  { api, finishWork }: Session,
  request: FilingRequest,
  confirmation: string,
): Promise<Filing> {
  let filing = await api(createFiling, { ...request, confirmation });
  while (filing.state === "sending" && !filing.problem) {
    await finishWork();
    await sleep(200);
    const { items } = await api(listFilings, { id: request.id });
    filing = items.find(({ id }) => id === filing.id) ?? filing;
  }
  return filing;
}

async function file(session: Session, request: FilingRequest, options: Options): Promise<void> {
  const preview = await session.api(previewFiling, request);
  if (options.preview || !preview.confirmation) {
    print(options, preview, describePreview);
    if (!options.preview) process.exitCode = 1;
    return;
  }
  console.error(printable(`${describePreview(preview)}\n`));
  if (!options.yes && !(await confirm("Send this to GitHub?"))) throw new UserError("conflict", "Nothing was sent.");
  const filing = await firstOutcome(session, request, preview.confirmation);
  print(options, filing, describeFiling);
  if (filing.state !== "filed") process.exitCode = 1;
}

export function register(program: Command): void {
  withApiOptions(program.command("revert"))
    .description("try an incident's revert on the tip, print its commands and texts, or file it on GitHub")
    .argument("<incident>", "the incident's number", wholeNumber)
    .option("--commit <rev>", "the commit to revert (default: the culprit or top suspect)")
    .addOption(new Option("--patch <file>", "write the patch to this file").conflicts("file"))
    .option("--message <file>", "use this commit message")
    .option("--notice <file>", "use this notice to the author")
    .addOption(
      new Option("--file <kind>", "file it on GitHub, after a preview and your confirmation").choices(FILING_KINDS),
    )
    .option("--preview", "with --file, only show what would be sent")
    .option("--yes", "with --file, confirm without being asked")
    .action(async (id: number, options: Options) => {
      const { commit, file: kind } = options;
      if (!kind && (options.preview ?? options.yes)) throw new UserError("invalid", "--preview and --yes need --file.");
      const request = { id, commit, message: await readEdit(options.message), notice: await readEdit(options.notice) };
      await withSession(options, (session) =>
        kind ? file(session, { ...request, kind }, options) : showPlan(session, request, options),
      );
    });
}
