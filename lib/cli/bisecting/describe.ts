import type { Bisection, Probe } from "@/lib/api/bisections";
import { percent } from "@/lib/triage/percent";
import { table } from "../shared/print";

const SHOWN = { commits: 5, probes: 30, probability: 0.01 };

function probeRow({ id, sha, outcome, origin, actor, note, undone }: Probe): string[] {
  const remarks = [actor, note, undone && "not counted"].filter(Boolean).join(", ");
  return [`  ${id}`, sha.slice(0, 10), outcome ?? "waiting", origin, remarks];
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
      ...likeliest.map(({ probability, sha, subject }) => [percent(probability), sha.slice(0, 10), subject]),
      ...(outside >= SHOWN.probability ? [[percent(outside), "", "none of these, or these probes cannot tell"]] : []),
    ]),
    probes.length > 0 && `Probes:\n${table(probes.slice(-SHOWN.probes).map(probeRow))}`,
    budget && `Forced builds: ${budget.used} of ${budget.limit}.`,
    next && `Next: ${next.sha.slice(0, 10)} ${next.subject}\n${next.why}\n\n${next.command.trimEnd()}`,
    next && `Then: botsheriff bisect ${incidentId} --commit ${next.sha.slice(0, 10)} --mark fail|pass|skip`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
