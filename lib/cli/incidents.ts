import { Option, type Command } from "commander";
import type { Api } from "@/lib/api/client";
import type { CommitSummary } from "@/lib/api/commits";
import {
  getIncident,
  INCIDENT_TABS,
  listIncidents,
  type Incident,
  type IncidentSummary,
  type IncidentTab,
} from "@/lib/api/incidents";
import { shortSha } from "@/lib/triage/commit";
import { counted, percent } from "@/lib/triage/figures";
import { ACTION_LABELS, CLASS_LABELS } from "@/lib/triage/verdict";
import { withSession } from "./shared/connect";
import { wholeNumber, withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

const CAUSE_WIDTH = 70;
const SHOWN = { suspects: 5, bots: 10 };
const PAGE = 500;

interface ListOptions {
  tab: IncidentTab | "all";
  search?: string;
  author?: string;
  owner?: string;
  limit: number;
}

const titled = ({ sha, subject }: CommitSummary): string => `${shortSha(sha)} ${subject}`;
const bullets = (lines: string[]): string[] => lines.map((line) => `  - ${line}`);

function causeOf({ cause: { kind, message, test }, testCount }: IncidentSummary): string {
  const line = `${kind}: ${message.split("\n")[0]}`;
  const where = test && ` (${test}${testCount > 1 ? ` and ${testCount - 1} more` : ""})`;
  return `${line.length > CAUSE_WIDTH ? `${line.slice(0, CAUSE_WIDTH - 1)}…` : line}${where ?? ""}`;
}

function rowOf(incident: IncidentSummary): string[] {
  const { id, status, topSuspect, nextStep, owner } = incident;
  const suspect = topSuspect ? `${shortSha(topSuspect.commit.sha)} ${percent(topSuspect.probability)}` : "-";
  return [String(id), status, suspect, ACTION_LABELS[nextStep], owner ?? "-", causeOf(incident)];
}

function describeList(
  { items, next }: { items: IncidentSummary[]; next: string | null },
  { tab }: ListOptions,
): string {
  if (items.length === 0) return tab === "all" ? "No incidents." : `No ${tab} incidents.`;
  const rows = table([["ID", "STATE", "SUSPECT", "NEXT STEP", "OWNER", "CAUSE"], ...items.map(rowOf)]);
  return next ? `${rows}\nThere are more; raise --limit to see them.` : rows;
}

function describeSuspects({ range, suspects, otherChanges, noneOfThese }: Incident): string[] {
  if (suspects.length === 0) return ["Nobody is blamed."];
  const ends =
    range.lastPass && range.firstFailure && `${shortSha(range.lastPass.sha)}..${shortSha(range.firstFailure.sha)}`;
  return [
    `Suspects${ends ? ` in ${ends} (${counted(range.size ?? 0, "commit")})` : ""}${range.mayLackCommits ? ", by the master's change list, which may lack commits" : ""}`,
    ...suspects
      .slice(0, SHOWN.suspects)
      .flatMap(({ commit, probability, reasons, mark }) => [
        `  ${(mark ?? percent(probability)).padStart(4)}  ${titled(commit)}`,
        ...reasons.map(({ text }) => `          ${text}`),
      ]),
    ...otherChanges.map(({ description, probability }) => `  ${percent(probability).padStart(4)}  ${description}`),
    `  ${percent(noneOfThese).padStart(4)}  none of these`,
  ];
}

function describeOne(incident: Incident): string {
  const { id, status, failure, recommendation, bots, only, ending, owner, bugUrl, links, decisions } = incident;
  const ended = ending?.commit ? ` by ${titled(ending.commit)}` : "";
  const sections = [
    [
      `Incident ${id}: ${status}${ended} (${[CLASS_LABELS[incident.class], ...only].join(", ")})`,
      ...[owner && `Owner: ${owner}`, bugUrl && `Bug: ${bugUrl}`].filter((line) => line !== null),
      ...links.map((link) => `${link.kind.replace("-", " ")} incident ${link.id}: ${link.status}`),
    ],
    [
      `${failure.kind}: ${failure.message}`,
      ...(failure.blameFrame ? [`  in ${failure.blameFrame}`] : []),
      ...(failure.stableTest
        ? [`  ${failure.stableTest}${incident.testCount > 1 ? ` and ${incident.testCount - 1} more` : ""}`]
        : []),
    ],
    [
      `${ACTION_LABELS[recommendation.action]}${recommendation.sha ? `: ${shortSha(recommendation.sha)}` : ""}`,
      ...bullets(recommendation.reasons.map(({ text }) => text)),
      "What would change that:",
      ...bullets(recommendation.wouldChange),
    ],
    describeSuspects(incident),
    [
      table([
        ["BOT", "STATE", "FIRST", "LAST"],
        ...bots
          .slice(0, SHOWN.bots)
          .map((bot) => [bot.builder.name, bot.state, `#${bot.firstFailure.number}`, `#${bot.lastFailure.number}`]),
      ]),
      ...(bots.length > SHOWN.bots ? [`and ${bots.length - SHOWN.bots} more`] : []),
    ],
    decisions
      .filter(({ undone }) => !undone)
      .map(({ actor, summary, note }) => `${actor} ${summary}${note ? `: ${note}` : ""}`),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

async function list(
  api: Api,
  { tab, search, author, owner, limit }: ListOptions,
): Promise<{ items: IncidentSummary[]; next: string | null }> {
  const items: IncidentSummary[] = [];
  for (let cursor: string | undefined; ;) {
    const size = Math.min(limit - items.length, PAGE);
    const page = await api(listIncidents, { tab, q: search, author, owner, limit: size, cursor });
    items.push(...page.items);
    if (!page.next || items.length >= limit) return { items, next: page.next };
    cursor = page.next;
  }
}

export function register(program: Command): void {
  withApiOptions(program.command("incidents"))
    .description("list what is broken, worst first; with an id, show that incident and what to do about it")
    .argument("[id]", "an incident's number", wholeNumber)
    .addOption(new Option("--tab <tab>", "which incidents").choices([...INCIDENT_TABS, "all"]).default("open"))
    .option("--search <text>", "only those with this in their message, test or frame")
    .option("--author <text>", "only those whose top suspect's author has this in their name or address")
    .option("--owner <name>", "only those that this person has claimed")
    .option("--limit <count>", "the most to list", wholeNumber, 100)
    .action((id: number | undefined, options: ConnectionOptions & JsonOption & ListOptions) =>
      withSession(options, async ({ api }) => {
        if (id === undefined) print(options, await list(api, options), (page) => describeList(page, options));
        else print(options, await api(getIncident, { id }), describeOne);
      }),
    );
}
