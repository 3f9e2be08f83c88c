import { parseAsInteger, useQueryState } from "nuqs";
import { ReproductionView } from "@/components/reproduction/reproduction";
import { CodeBlock } from "@/components/ui/code-block";
import { Select } from "@/components/ui/inputs";
import { Section } from "@/components/ui/section";
import { Empty, Query } from "@/components/ui/states";
import { useApi } from "@/lib/api/hooks";
import type { Incident } from "@/lib/api/incidents";
import { listIncidentReproductions } from "@/lib/api/reproduction";

export function ReproduceSection({ incident: { id } }: { incident: Incident }) {
  const query = useApi(listIncidentReproductions, { id });
  const [botId, setBotId] = useQueryState("bot", parseAsInteger);
  const recipes = query.data?.items ?? [];
  const chosen = recipes.find(({ builder }) => builder.id === botId) ?? recipes[0];
  const picker = recipes.length > 1 && (
    <Select
      aria-label="Bot to reproduce"
      value={chosen?.builder.id}
      onChange={({ target }) => void setBotId(Number(target.value))}
      className="min-h-6.5 max-w-56 sm:max-w-72 py-0 text-xs"
    >
      {recipes.map(({ builder }, index) => (
        <option key={builder.id} value={builder.id}>
          {builder.name}
          {index === 0 && " (easiest)"}
        </option>
      ))}
    </Select>
  );
  return (
    <Section
      id="reproduce"
      title="Reproduce"
      hint={!picker && chosen && `as on ${chosen.builder.name}`}
      actions={picker}
    >
      <Query query={query} what="the reproduction">
        {() =>
          chosen ? (
            <>
              <ReproductionView reproduction={chosen} />
              <CodeBlock
                caption="Or have it run in a scratch checkout, and the result compared"
                label="the repro command"
                text={`botsheriff repro ${id} --run`}
              />
            </>
          ) : (
            <Empty title="No recipe">No stored build of this incident says how it was configured and run.</Empty>
          )
        }
      </Query>
    </Section>
  );
}
