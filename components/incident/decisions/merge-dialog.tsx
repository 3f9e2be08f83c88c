import { useState } from "react";
import { Cause } from "@/components/evidence/cause";
import { toneOf } from "@/components/incidents/badges";
import { SearchInput } from "@/components/ui/inputs";
import { Empty, Query } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { useApi } from "@/lib/api/hooks";
import { listIncidents } from "@/lib/api/incidents";
import { counted } from "@/lib/triage/figures";
import { Choice, Choices } from "./choices";
import { DecisionDialog, type DialogProps } from "./decision-dialog";

export function MergeDialog(props: DialogProps) {
  const { id, branch } = props.incident;
  const [typed, setTyped] = useState("");
  const [picked, setPicked] = useState<number | null>(null);
  const number = /^#(\d{1,9})$/.exec(typed.trim())?.[1];
  const into = number ? Number(number) : picked;
  const q = useDebounced(number ? "" : typed);
  const query = useApi(listIncidents, { tab: "all", branch, q: q || undefined }, { keepPrevious: true });
  const others = query.data?.items.filter((other) => other.id !== id) ?? [];
  return (
    <DecisionDialog
      {...props}
      wide
      title={`Merge incident ${id} into another`}
      description="For one cause that shows as two incidents. This address will lead there. It can be undone in the history."
      verb={into === null ? "Merge" : `Merge into incident ${into}`}
      decision={into === null ? null : () => ({ kind: "merge", into })}
    >
      <SearchInput
        label="A message, a test, or #number"
        maxLength={200}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Choices label="Incidents">
        <Query query={query} what="the incidents">
          {() => others.length === 0 && <Empty title="No other incident on this branch matches" />}
        </Query>
        {others.map((other) => (
          <Choice
            key={other.id}
            type="radio"
            name="into"
            checked={other.id === into}
            onChange={() => {
              setPicked(other.id);
              if (number) setTyped("");
            }}
          >
            <Cause failure={other.cause} tone={toneOf(other)} />
            <span className="text-xs text-muted">
              #{other.id} · {other.status} · {counted(other.builderCount, "bot")}{" "}
              {other.cause.test && `· ${other.cause.test}`}
            </span>
          </Choice>
        ))}
      </Choices>
    </DecisionDialog>
  );
}
