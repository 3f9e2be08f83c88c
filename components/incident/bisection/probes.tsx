import clsx from "clsx";
import { Check, SkipForward, X } from "lucide-react";
import { useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { CodeBlock } from "@/components/ui/code-block";
import { CommitLink } from "@/components/ui/commit-link";
import { Disclosure } from "@/components/ui/disclosure";
import { shortRevision } from "@/components/ui/format";
import { Select } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Prose } from "@/components/ui/prose";
import { ResultMark } from "@/components/ui/result-mark";
import { ErrorNotice } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useFirstFew } from "@/components/ui/use-first-few";
import { markProbe, undoProbe, type Bisection, type Probe } from "@/lib/api/bisections";
import { useApiMutation } from "@/lib/api/hooks";

const OUTCOMES = [
  { outcome: "fail", icon: X, word: "It fails", title: "In the same way as on the bot" },
  { outcome: "pass", icon: Check, word: "It passes", title: "The test ran, and passed" },
  { outcome: "skip", icon: SkipForward, word: "Cannot tell", title: "It does not build, or fails in another way" },
] as const;

const MARKS = { fail: "fail", pass: "pass", skip: "skipped" } as const;
const ORIGINS = { fleet: "a bot's build", manual: "by hand", local: "local run", forced: "forced build" };

function MarkButtons({ id, sha }: { id: number; sha: string }) {
  const mark = useApiMutation(markProbe);
  return (
    <>
      <div role="group" aria-label={`Mark ${shortRevision(sha)}`} className="flex flex-wrap gap-2">
        {OUTCOMES.map(({ outcome, word, ...look }) => (
          <ActionButton key={outcome} {...look} busy={mark.isPending} onClick={() => mark.mutate({ id, sha, outcome })}>
            {word}
          </ActionButton>
        ))}
      </div>
      <ErrorNotice error={mark.error} />
    </>
  );
}

function MarkAnother({ bisection: { id, base, commits } }: { bisection: Bisection }) {
  const [sha, setSha] = useState(base);
  return (
    <>
      <Select aria-label="Commit to mark" value={sha} onChange={({ target }) => setSha(target.value)}>
        {[{ sha: base, subject: "(the last pass)" }, ...commits].map((commit) => (
          <option key={commit.sha} value={commit.sha}>
            {shortRevision(commit.sha)} {commit.subject.slice(0, 100)}
          </option>
        ))}
      </Select>
      <MarkButtons id={id} sha={sha} />
    </>
  );
}

export function NextProbe({ bisection }: { bisection: Bisection }) {
  const { id, next } = bisection;
  if (!next) return null;
  return (
    <div role="group" aria-label="Next probe" className="flex flex-col gap-2 rounded-md border border-accent/40 p-2.5">
      <div className="wrap-anywhere">
        <p>
          <span className="font-semibold">Try next:</span> <CommitLink sha={next.sha} /> {next.subject}
        </p>
        <p className="text-xs text-muted">
          <Prose text={next.why} />
        </p>
      </div>
      <CodeBlock label="the probe's command" text={next.command} nowrap maxHeight="max-h-36" />
      <MarkButtons id={id} sha={next.sha} />
      <Disclosure title="Mark another commit">
        <MarkAnother bisection={bisection} />
      </Disclosure>
    </div>
  );
}

function ProbeRow({ probe, onUndo }: { probe: Probe; onUndo: () => void }) {
  const { sha, outcome, origin, actor, note, buildId, undone, createdAt } = probe;
  return (
    <li className="flex min-h-7 items-center gap-2">
      <ResultMark mark={outcome ? MARKS[outcome] : "running"} className={clsx(undone && "opacity-40")} />
      <CommitLink sha={sha} />
      <span className={clsx("min-w-0 flex-1 text-xs wrap-anywhere text-muted", undone && "line-through")}>
        {buildId === null ? ORIGINS[origin] : <Link href={paths.build(buildId)}>{ORIGINS[origin]}</Link>}
        {actor && `, ${actor}`}, <TimeAgo time={createdAt} />
        {note && `: ${note}`}
      </span>
      {undone ? (
        <span className="px-2 text-xs text-muted">undone</span>
      ) : (
        outcome && (
          <ActionButton
            variant="ghost"
            size="sm"
            aria-label={`Undo the mark of ${shortRevision(sha)}`}
            onClick={onUndo}
          >
            Undo
          </ActionButton>
        )
      )}
    </li>
  );
}

export function Probes({ bisection: { id, probes } }: { bisection: Bisection }) {
  const undo = useApiMutation(undoProbe);
  const { shown, toggle } = useFirstFew(probes.toReversed(), 6);
  if (probes.length === 0) return null;
  return (
    <div>
      <h3 className="caption">Probes, newest first</h3>
      <ol aria-label="Probes">
        {shown.map((probe) => (
          <ProbeRow key={probe.id} probe={probe} onUndo={() => undo.mutate({ id, probeId: probe.id })} />
        ))}
      </ol>
      {toggle}
      <ErrorNotice error={undo.error} />
    </div>
  );
}
