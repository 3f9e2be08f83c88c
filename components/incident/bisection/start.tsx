import { Hand, Server } from "lucide-react";
import { useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field, Input, Select } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { Prose } from "@/components/ui/prose";
import { ErrorNotice } from "@/components/ui/states";
import { startBisection, type BisectionSummary, type listBisections } from "@/lib/api/bisections";
import type { OutputOf } from "@/lib/api/client";
import { useApiMutation } from "@/lib/api/hooks";
import { counted } from "@/lib/triage/figures";

type Ways = OutputOf<typeof listBisections>;

interface ForceDialogProps {
  incidentId: number;
  builders: Ways["builders"];
  onClose: () => void;
}

/** Forced builds use other people's machines, so a person confirms where and how many. */
function ForceDialog({ incidentId, builders, onClose }: ForceDialogProps) {
  const start = useApiMutation(startBisection);
  const [builder, setBuilder] = useState(builders[0]);
  const [typed, setTyped] = useState<string | null>(null);
  const most = builder?.budget ?? 1;
  const budget = Number(typed ?? most);
  return (
    <Dialog
      title="Bisect with forced builds"
      description="The master will be asked for one build at a time, until the culprit is verified or the budget is spent."
      onClose={onClose}
    >
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          start.mutate({ id: incidentId, mode: "forced", builderId: builder?.id, budget }, { onSuccess: onClose });
        }}
      >
        <Field label="Bot" hint="The quickest comes first.">
          <Select value={builder?.id} onChange={({ target }) => setBuilder(builders[target.selectedIndex])}>
            {builders.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Budget of builds" hint={`Its source allows ${most}.`}>
          <Input
            type="number"
            required
            min={1}
            max={most}
            value={typed ?? most}
            onChange={({ target }) => setTyped(target.value)}
          />
        </Field>
        <ErrorNotice error={start.error} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={start.isPending}>
            Force up to {counted(budget, "build")}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

interface StartProps {
  incidentId: number;
  ways: Ways;
  current: BisectionSummary | undefined;
}

/** The three ways to probe. A running search can change from one to another. */
export function Start({ incidentId, ways, current }: StartProps) {
  const start = useApiMutation(startBisection);
  const [forcing, setForcing] = useState(false);
  const running = current?.state === "running" ? current : undefined;
  const forcible = ways.builders.filter(({ budget }) => budget !== null);
  if (ways.refusal && !running) {
    return (
      <p className="text-muted">
        <Prose text={ways.refusal} />
      </p>
    );
  }
  const choices = (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {running?.mode !== "manual" && (
          <ActionButton
            icon={Hand}
            busy={start.isPending}
            onClick={() => start.mutate({ id: incidentId, mode: "manual" })}
          >
            Bisect by hand
          </ActionButton>
        )}
        <ActionButton icon={Server} disabled={forcible.length === 0} onClick={() => setForcing(true)}>
          Force builds…
        </ActionButton>
        {forcible.length === 0 && (
          <span className="text-xs text-muted">
            Forced builds must first be allowed in <Link href="/settings">Settings</Link>.
          </span>
        )}
      </div>
      <ErrorNotice error={start.error} />
      <CodeBlock
        caption="Or let it run on your machine, from your checkout"
        label="the bisect command"
        text={`botsheriff bisect ${incidentId} --repo .`}
      />
    </>
  );
  return (
    <>
      {!current && (
        <p className="text-muted">
          The search starts from the suspects' probabilities, and counts the builds that the bots have already run.
        </p>
      )}
      {running ? <Disclosure title="Go on in another way">{choices}</Disclosure> : choices}
      {forcing && <ForceDialog incidentId={incidentId} builders={forcible} onClose={() => setForcing(false)} />}
    </>
  );
}
