import { Check, CircleOff, Clock, MessageCircle, Split, Undo2 } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { IncidentSummary } from "@/lib/api/incidents";
import { ACTION_LABELS, type Action } from "@/lib/triage/verdict";

export const ACTION_LOOKS = {
  "revert-now": { icon: Undo2, tone: "bad" },
  "bisect-first": { icon: Split, tone: "accent" },
  "ask-author": { icon: MessageCircle, tone: "warn" },
  wait: { icon: Clock, tone: "neutral" },
  "not-a-commit": { icon: CircleOff, tone: "neutral" },
} as const;

export function NextStep({ action }: { action: Action }) {
  return <Badge {...ACTION_LOOKS[action]}>{ACTION_LABELS[action]}</Badge>;
}

const TAB_TONES = { open: "bad", flaky: "flaky", infrastructure: "warn", ended: "neutral" } as const;

/** Red only while a commit has it broken. */
export function toneOf({ tab, state }: IncidentSummary): Tone {
  return state === "fix-landed" ? "neutral" : TAB_TONES[tab];
}

export function Status({ incident }: { incident: IncidentSummary }) {
  const { state, status, ending } = incident;
  if (ending?.kind === "test-disabled")
    return (
      <Badge tone="warn" icon={CircleOff}>
        {status}
      </Badge>
    );
  if (state === "ended")
    return (
      <Badge tone="good" icon={Check}>
        {status}
      </Badge>
    );
  return <Badge tone={state === "fix-landed" ? "accent" : toneOf(incident)}>{status}</Badge>;
}
