import { partition } from "es-toolkit";
import { Check, Ellipsis, ShieldCheck, Undo2, X } from "lucide-react";
import { useState } from "react";
import { CommitLine } from "@/components/chain/commit-line";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CommitLink } from "@/components/ui/commit-link";
import { shortRevision } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { Probability } from "@/components/ui/probability";
import { Prose } from "@/components/ui/prose";
import { Section } from "@/components/ui/section";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Incident, Suspect } from "@/lib/api/incidents";
import { counted, percent } from "@/lib/triage/figures";
import { isRegression } from "@/lib/triage/verdict";
import { useDecisions } from "./decisions/decisions";
import { useRevertTarget } from "./revert/launcher";
import { Sentences } from "./sentences";

const MARKS = {
  verified: { word: "Verified by bisection", icon: ShieldCheck, tone: "accent" },
  confirmed: { word: "Confirmed", icon: Check, tone: "accent" },
  cleared: { word: "Cleared", icon: X, tone: "neutral" },
  outlived: { word: "Failure outlived its revert", icon: Undo2, tone: "neutral" },
} as const;

function SuspectRow({ suspect, isTop }: { suspect: Suspect; isTop: boolean }) {
  const { commit, probability, reasons, mark } = suspect;
  const { decide } = useDecisions();
  const [, revert] = useRevertTarget();
  const [unfolded, setUnfolded] = useState(false);
  const { sha } = commit;
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)_auto] items-start gap-x-3 gap-y-1 px-3 py-2">
      <Probability value={probability} />
      <div className="flex flex-col items-start gap-1">
        <CommitLine commit={commit} />
        {mark && (
          <Badge tone={MARKS[mark].tone} icon={MARKS[mark].icon}>
            {MARKS[mark].word}
          </Badge>
        )}
      </div>
      <div className="flex">
        {!isTop && reasons.length > 0 && (
          <Button variant="ghost" size="sm" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            Why
          </Button>
        )}
        <Menu
          trigger={
            <ActionButton variant="ghost" size="icon" icon={Ellipsis} aria-label={`Act on ${shortRevision(sha)}`} />
          }
        >
          <MenuItem
            icon={Check}
            disabled={mark === "confirmed"}
            onSelect={() => decide({ kind: "confirm-suspect", sha })}
          >
            Confirm as the culprit
          </MenuItem>
          <MenuItem icon={X} disabled={mark === "cleared"} onSelect={() => decide({ kind: "clear-suspect", sha })}>
            Clear as innocent
          </MenuItem>
          <MenuItem icon={Undo2} onSelect={() => void revert(sha)}>
            Prepare its revert…
          </MenuItem>
        </Menu>
      </div>
      {(isTop || unfolded) && (
        <div className="col-span-full sm:col-start-2">
          <Sentences sentences={reasons} />
        </div>
      )}
    </li>
  );
}

function Range({ range: { lastPass, firstFailure, size } }: Pick<Incident, "range">) {
  if (!firstFailure) return null;
  if (!lastPass)
    return (
      <>
        No known pass before <CommitLink {...firstFailure} />
      </>
    );
  return (
    <>
      <a href="#builds" className="link">
        {size === null ? "The commits" : counted(size, "commit")}
      </a>{" "}
      after <CommitLink {...lastPass} />, up to <CommitLink {...firstFailure} />
    </>
  );
}

function whyNobody(incident: Incident): string {
  if (!isRegression(incident.class)) return "This is not a commit's fault.";
  if (!incident.range.lastPass)
    return "No bot is known to have passed before it began, so any earlier change may be the cause.";
  return "No commit in the range stands out.";
}

/** Suspects that are not commits, such as a new host compiler. */
function OtherChanges({ changes }: { changes: Incident["otherChanges"] }) {
  return changes.map(({ description, probability }) => (
    <li key={description} className="flex items-start gap-3 px-3 py-2">
      <Probability value={probability} />
      <p className="min-w-0 wrap-anywhere">
        <Badge tone="warn">Not a commit</Badge> <Prose text={description} />
      </p>
    </li>
  ));
}

export function SuspectsSection({ incident }: { incident: Incident }) {
  const { suspects, topSuspect, range, noneOfThese, otherChanges, classReasons } = incident;
  const isTop = ({ commit }: Suspect) => commit.sha === topSuspect?.commit.sha;
  // The others take room on the first screen only while they have a real chance, or bear a verdict.
  const [notable, rest] = partition(
    suspects,
    (suspect) =>
      isTop(suspect) || suspect.mark !== null || (suspect.probability >= 0.1 && suspects.indexOf(suspect) < 3),
  );
  const { shown, toggle } = useFirstFew([...notable, ...rest], notable.length);
  const blames = isRegression(incident.class);
  return (
    <Section id="suspects" title="Suspects" hint={blames && <Range range={range} />} flush>
      {!topSuspect && (
        <div className="flex flex-col gap-1 p-3">
          <p className="text-base font-semibold">Nobody is blamed</p>
          <p>{whyNobody(incident)}</p>
          <Sentences sentences={classReasons} />
        </div>
      )}
      {suspects.length + otherChanges.length > 0 && (
        <>
          <ol className="divide-y">
            {shown.map((suspect) => (
              <SuspectRow key={suspect.commit.sha} suspect={suspect} isTop={isTop(suspect)} />
            ))}
            <OtherChanges changes={otherChanges} />
          </ol>
          <div className="flex min-h-8 items-center gap-3 border-t px-3 text-xs text-muted">
            <span className="w-10 font-semibold tabular-nums">{percent(noneOfThese)}</span>
            <span className="flex-1">None of these</span>
            {toggle}
          </div>
        </>
      )}
      <div className="flex flex-col gap-2 px-3 pb-3 empty:hidden">
        {blames && range.mayLackCommits && (
          <Notice tone="warn">
            The range is from the master's change list and may lack commits, until git has the history.
          </Notice>
        )}
      </div>
    </Section>
  );
}
