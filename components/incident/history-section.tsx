import clsx from "clsx";
import { Check, CircleOff, MessageSquare, Undo2, User, X } from "lucide-react";
import { ActionButton } from "@/components/ui/action-button";
import { Clamped } from "@/components/ui/clamped";
import { CommitLink } from "@/components/ui/commit-link";
import { Textarea } from "@/components/ui/inputs";
import { Prose } from "@/components/ui/prose";
import { Section } from "@/components/ui/section";
import { TimeAgo } from "@/components/ui/time-ago";
import { TimelineItem } from "@/components/ui/timeline";
import { useStored } from "@/components/ui/use-stored";
import type { Decision, Incident } from "@/lib/api/incidents";
import { useDecisions } from "./decisions/decisions";

const MILESTONES = {
  "first-failure": { icon: X, tone: "bad" },
  "outlived-revert": { icon: X, tone: "bad" },
  "failing-again": { icon: X, tone: "bad" },
  "test-disabled": { icon: CircleOff, tone: "warn" },
  fixed: { icon: Check, tone: "good" },
  reverted: { icon: Undo2, tone: "good" },
  recovered: { icon: Check, tone: "good" },
} as const;

function MilestoneItem({ kind, text, commit, at }: Incident["milestones"][number]) {
  // The commit that a failing build stood at is often innocent, and its subject here would read as blame.
  const wasOnlyBuilt = MILESTONES[kind].tone === "bad" || kind === "recovered";
  return (
    <TimelineItem {...MILESTONES[kind]}>
      <Prose text={text} />
      <p className="text-xs text-muted">
        <TimeAgo time={at} />
        {commit && (
          <>
            {wasOnlyBuilt ? ", in a build of " : ", by "}
            <CommitLink sha={commit.sha} /> {!wasOnlyBuilt && <Clamped text={commit.subject} max={100} />}
          </>
        )}
      </p>
    </TimelineItem>
  );
}

function DecisionItem({ id, actor, at, summary, note, undone }: Decision) {
  const { undo, busy } = useDecisions();
  return (
    <TimelineItem icon={note === null ? User : MessageSquare} tone={undone ? "neutral" : "accent"}>
      {!undone && (
        <ActionButton
          variant="ghost"
          size="sm"
          className="float-right"
          disabled={busy}
          aria-label={`Undo: ${summary}`}
          onClick={() => undo(id)}
        >
          Undo
        </ActionButton>
      )}
      <div className={clsx(undone && "text-muted line-through")}>
        <span className="font-medium">{actor}</span> <Prose text={summary} />
        {note !== null && (
          <p className="whitespace-pre-wrap">
            <Clamped text={note} max={600} />
          </p>
        )}
      </div>
      <p className="text-xs text-muted">
        <TimeAgo time={at} />
        {undone && (
          <>
            , undone by {undone.actor} <TimeAgo time={undone.at} />
          </>
        )}
      </p>
    </TimelineItem>
  );
}

function NoteForm({ incidentId }: { incidentId: number }) {
  const { decide, busy } = useDecisions();
  const [draft, setDraft] = useStored("sessionStorage", `botsheriff:note:${incidentId}`);
  const text = draft ?? "";
  const canSend = text.trim() !== "" && !busy;
  const send = () => canSend && decide({ kind: "note", text }, () => setDraft(null));
  return (
    <div className="flex flex-col items-end gap-1.5">
      <Textarea
        aria-label="Note"
        placeholder="What did you find or try?"
        rows={2}
        value={text}
        onChange={({ target }) => setDraft(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && send()}
      />
      <ActionButton size="sm" disabled={!canSend} title="Ctrl Enter" onClick={send}>
        Add the note
      </ActionButton>
    </div>
  );
}

export function HistorySection({ incident: { id, milestones, decisions } }: { incident: Incident }) {
  // Milestones are in git's order, which their times need not follow; people's decisions go between them.
  const entries = milestones.map((milestone, index) => ({
    at: milestone.at,
    item: <MilestoneItem key={`m${index}`} {...milestone} />,
  }));
  for (const decision of decisions) {
    const place = entries.findLastIndex(({ at }) => at <= decision.at) + 1;
    entries.splice(place, 0, { at: decision.at, item: <DecisionItem key={decision.id} {...decision} /> });
  }
  return (
    <Section id="history" title="Notes and history">
      <ol>{entries.map(({ item }) => item)}</ol>
      <NoteForm incidentId={id} />
    </Section>
  );
}
