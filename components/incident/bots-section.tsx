import { shortRevision } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark } from "@/components/ui/result-mark";
import { Section } from "@/components/ui/section";
import { Table } from "@/components/ui/table";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Incident, IncidentBot } from "@/lib/api/incidents";
import { formatCount } from "@/lib/triage/figures";

const STATES = {
  failing: { mark: "fail", word: "Failing" },
  waiting: { mark: "pending", word: "Awaits the fix" },
  masked: { mark: "unknown", word: "Cannot tell" },
  passed: { mark: "pass", word: "Passed since" },
} as const;

function BuildCell({ build }: { build: IncidentBot["lastPass"] }) {
  if (!build) return <td className="text-muted">none</td>;
  return (
    <td className="tabular-nums">
      <Link href={paths.build(build.id)} title={build.revision ? `At ${shortRevision(build.revision)}` : undefined}>
        #{build.number}
      </Link>
    </td>
  );
}

export function BotsSection({ incident }: { incident: Incident }) {
  const { shown, toggle } = useFirstFew(incident.bots, 8);
  return (
    <Section id="bots" title="Bots" hint={incident.only.join(", ")} actions={toggle} flush>
      <Table label="Bots that showed it" className="whitespace-nowrap">
        <thead>
          <tr>
            {["Bot", "Now", "Tests", "Last pass", "First failure", "Last failure", "Next pass"].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(({ builder, state, testCount, lastPass, firstFailure, lastFailure, nextPass }) => (
            <tr key={builder.id} data-row>
              <th scope="row" className="w-full min-w-40 wrap-anywhere whitespace-normal">
                <Link href={paths.bot(builder.id)} data-row-link>
                  {builder.name}
                </Link>
              </th>
              <td>
                <span aria-hidden>
                  <ResultMark mark={STATES[state].mark} />
                </span>{" "}
                {STATES[state].word}
              </td>
              <td className="tabular-nums">{formatCount(testCount)}</td>
              {[lastPass, firstFailure, lastFailure, nextPass].map((build, column) => (
                <BuildCell key={column} build={build} />
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
    </Section>
  );
}
