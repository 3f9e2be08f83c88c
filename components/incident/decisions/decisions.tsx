import { X } from "lucide-react";
import { useRouter } from "next/navigation";
import { createContext, use, useEffect, type ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { ErrorNotice } from "@/components/ui/states";
import { useApiMutation } from "@/lib/api/hooks";
import { decide, undoDecision, type DecisionInput, type Incident } from "@/lib/api/incidents";

interface Decisions {
  decide: (decision: DecisionInput, onDone?: () => void) => void;
  undo: (decisionId: number) => void;
  busy: boolean;
}

const RECEIPT_MS = 8000;

const DecisionContext = createContext<Decisions | null>(null);

export function useDecisions(): Decisions {
  const decisions = use(DecisionContext);
  if (!decisions) throw new Error("useDecisions needs a DecisionProvider.");
  return decisions;
}

/** Records decisions about an incident, and shows each one's receipt or refusal wherever the page is scrolled to. */
export function DecisionProvider({ incident, children }: { incident: Incident; children: ReactNode }) {
  const router = useRouter();
  const deciding = useApiMutation(decide);
  const undoing = useApiMutation(undoDecision);
  const { data: receipt, reset } = deciding;
  const dismiss = () => [deciding, undoing].forEach((mutation) => mutation.reset());

  useEffect(() => {
    if (!receipt) return;
    const timer = setTimeout(reset, RECEIPT_MS);
    return () => clearTimeout(timer);
  }, [receipt, reset]);

  const decisions: Decisions = {
    decide(decision, onDone) {
      dismiss();
      deciding.mutate({ id: incident.id, decision }, { onSuccess: onDone });
    },
    undo(id) {
      dismiss();
      undoing.mutate(
        { id },
        { onSuccess: ({ incidentId }) => incidentId !== incident.id && router.push(paths.incident(incidentId)) },
      );
    },
    busy: deciding.isPending || undoing.isPending,
  };

  const error = deciding.error ?? undoing.error;
  const made = incident.decisions.find(({ id, undone }) => id === receipt?.decisionId && !undone);
  return (
    <DecisionContext value={decisions}>
      {children}
      {(error ?? made) && (
        <div className="popover fixed right-3 bottom-3 ml-3 flex max-w-md items-center gap-1 p-1">
          <ErrorNotice error={error} />
          {made && (
            <Notice
              tone="good"
              action={
                <Button size="sm" onClick={() => decisions.undo(made.id)}>
                  Undo
                </Button>
              }
            >
              You {made.summary}.
            </Notice>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </DecisionContext>
  );
}
