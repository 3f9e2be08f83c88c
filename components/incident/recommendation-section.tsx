import clsx from "clsx";
import { Flag, MessageCircle, Split, Undo2 } from "lucide-react";
import { ACTION_LOOKS } from "@/components/incidents/badges";
import { Button, buttonClass } from "@/components/ui/button";
import { CommitLink } from "@/components/ui/commit-link";

import { Section } from "@/components/ui/section";
import { TONE_TEXT } from "@/components/ui/tone";
import type { Incident } from "@/lib/api/incidents";
import { ACTION_LABELS, type ReasonCode } from "@/lib/triage/verdict";
import { Filings } from "./revert/filings";
import { useRevertTarget } from "./revert/launcher";
import { Sentences } from "./sentences";

const EVIDENCE: Partial<Record<ReasonCode, string>> = {
  "verified-by-bisection": "bisection",
  "confirmed-by-person": "history",
  "seen-repeatedly": "builds",
  "still-failing": "bots",
  "seen-once": "builds",
  "not-in-newest-build": "bots",
  "untrusted-builders": "bots",
  intermittent: "builds",
  "outlived-revert": "history",
  "much-depends-on-it": "chain",
  "revert-landed": "chain",
  flaky: "builds",
};

const ENDED = { icon: Flag, tone: "neutral" } as const;

function Buttons({ incident: { recommendation, topSuspect, state, range } }: { incident: Incident }) {
  const { action, sha } = recommendation;
  const [, revert] = useRevertTarget();
  const target = (["revert-now", "ask-author"].includes(action) && sha) || topSuspect?.commit.sha;
  if (state === "ended") return null;
  return (
    <>
      {action === "bisect-first" && range.lastPass && (
        <a href="#bisection" className={buttonClass({ variant: "primary", size: "sm" })}>
          <Split aria-hidden className="size-3.5" />
          Bisect
        </a>
      )}
      {target && action === "ask-author" && (
        <Button size="sm" variant="primary" icon={MessageCircle} onClick={() => void revert(target)}>
          Write to the author…
        </Button>
      )}
      {target && action !== "wait" && (
        <Button
          size="sm"
          variant={action === "revert-now" ? "primary" : "default"}
          icon={Undo2}
          onClick={() => void revert(target)}
        >
          Prepare the revert…
        </Button>
      )}
    </>
  );
}

export function RecommendationSection({ incident }: { incident: Incident }) {
  const { action, sha, reasons, wouldChange } = incident.recommendation;
  const hasEnded = incident.state === "ended";
  const { icon: Icon, tone } = hasEnded ? ENDED : ACTION_LOOKS[action];
  return (
    <Section title="Recommendation" actions={<Buttons incident={incident} />}>
      <div className="flex flex-col gap-1">
        <p className="flex items-center gap-2">
          <Icon aria-hidden className={clsx("size-4", TONE_TEXT[tone])} />
          <span className="text-base font-semibold">{hasEnded ? incident.status : ACTION_LABELS[action]}</span>
          {sha && <CommitLink sha={sha} />}
        </p>
        <Sentences sentences={reasons.map(({ code, text }) => ({ text, evidence: EVIDENCE[code] }))} />
        {wouldChange.length > 0 && (
          <div className="text-muted">
            <h3 className="caption pt-1">What would change this</h3>
            <Sentences sentences={wouldChange} />
          </div>
        )}
      </div>
      <Filings incidentId={incident.id} />
    </Section>
  );
}
