import type { Bisection, Probe } from "@/lib/api/bisections";
import { shortSha } from "@/lib/triage/commit";
import { percent } from "@/lib/triage/figures";
import { table } from "../shared/print";

const SHOWN = { commits: 5, probes: 30, probability: 0.01 };

function probeRow({ id, sha, outcome, origin, actor, note, undone }: Probe): string[] {
  const remarks = [actor, note, undone && "not counted"].filter(Boolean).join(", ");
  return [`  ${id}`, shortSha(sha), outcome ?? "waiting", origin, remarks];
}

export function describeBisection(bisection: Bisection): string {
  const { id, incidentId, state, summary, error, commits, probes, next, budget, outside } = bisection;
  const likeliest = commits
    .filter(({ probability }) => probability >= SHOWN.probability)
    .sort((a, b) => b.probability - a.probability)
    .slice(0, SHOWN.commits);
  return [
    `Bisection ${id} of incident ${incidentId}, ${commits.length} commits: ${state}. ${summary}`,
    error,
    table([
      ...likeliest.map(({ probability, sha, subject }) => [percent(probability), shortSha(sha), subject]),
      ...(outside >= SHOWN.probability ? [[percent(outside), "", "none of these, or these probes cannot tell"]] : []),
    ]),
    probes.length > 0 && `Probes:\n${table(probes.slice(-SHOWN.probes).map(probeRow))}`,
    budget && `Forced builds: ${budget.used} of ${budget.limit}.`,
    next && `Next: ${shortSha(next.sha)} ${next.subject}\n${next.why}\n\n${next.command.trimEnd()}`,
    next && `Then: botsheriff bisect ${incidentId} --commit ${shortSha(next.sha)} --mark fail|pass|skip`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
