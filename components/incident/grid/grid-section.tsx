import { MarkLegend } from "@/components/ui/result-mark";
import { Section } from "@/components/ui/section";
import { Empty, Query } from "@/components/ui/states";
import { useFirstFew } from "@/components/ui/use-first-few";
import { useApi } from "@/lib/api/hooks";
import { getIncidentGrid, type Incident } from "@/lib/api/incidents";
import { counted } from "@/lib/triage/figures";
import { GridTable } from "./grid-table";

const RANGE_HINTS: Partial<Record<Incident["class"], string>> = {
  regression: "A line is one bot's range; the shaded commits lie in all of them.",
  intermittent: "The shaded range reaches back past passes, which may have been luck.",
};

export function GridSection({ incident }: { incident: Incident }) {
  const query = useApi(getIncidentGrid, { id: incident.id });
  const { shown, toggle } = useFirstFew(query.data?.rows ?? [], 12);
  const hasRange = query.data?.commits.some(({ inRange }) => inRange);
  const hint = `What each bot saw at each commit, oldest first. ${(hasRange && RANGE_HINTS[incident.class]) || ""}`;
  return (
    <Section id="builds" title="Commits by bot" hint={hint} flush>
      <Query query={query} what="the builds">
        {({ commits, moreBuilders }) =>
          commits.length === 0 ? (
            <Empty title="Nothing to draw">
              Its builds were pruned, or are not yet placed in the branch's history.
            </Empty>
          ) : (
            <>
              <GridTable incident={incident} commits={commits} rows={shown} />
              <div className="flex min-h-9 flex-wrap items-center gap-x-3 border-t px-3 py-1 text-xs text-muted">
                <MarkLegend marks={["pass", "fail", "unknown"]} />
                <span className="mr-auto">blank: not built</span>
                {moreBuilders > 0 && <span>{counted(moreBuilders, "more bot")} not drawn</span>}
                {toggle}
              </div>
            </>
          )
        }
      </Query>
    </Section>
  );
}
