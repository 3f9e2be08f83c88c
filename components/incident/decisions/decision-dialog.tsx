import { useRouter } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { paths } from "@/components/ui/paths";
import { ErrorNotice } from "@/components/ui/states";
import { useApiMutation } from "@/lib/api/hooks";
import { decide, type DecisionInput, type Incident } from "@/lib/api/incidents";

export interface DialogProps {
  incident: Incident;
  onClose: () => void;
}

interface DecisionDialogProps extends DialogProps {
  title: string;
  description: string;
  verb: string;
  /** Null until the form is filled in. */
  decision: (() => DecisionInput) | null;
  wide?: boolean;
  children: ReactNode;
}

/** A decision that needs a form. A refusal shows beside what was typed. */
export function DecisionDialog({ incident, verb, decision, children, ...dialog }: DecisionDialogProps) {
  const router = useRouter();
  const { mutate, isPending, error } = useApiMutation(decide);

  function onSuccess({ incidentId }: { incidentId: number }) {
    dialog.onClose();
    if (incidentId !== incident.id) router.push(paths.incident(incidentId));
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    if (decision) mutate({ id: incident.id, decision: decision() }, { onSuccess });
  }

  return (
    <Dialog {...dialog}>
      <form onSubmit={submit} className="flex flex-col gap-3">
        {children}
        <ErrorNotice error={error} />
        <DialogActions>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!decision} busy={isPending}>
            {verb}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
