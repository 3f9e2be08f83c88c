import { CommitLine } from "@/components/chain/commit-line";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { CommitLink } from "@/components/ui/commit-link";
import { Disclosure } from "@/components/ui/disclosure";
import { Notice } from "@/components/ui/notice";
import type { RevertPlan, RevertTrial } from "@/lib/api/filings";

const WHY = { culprit: "The suspect", "follow-up": "Its follow-up", "same-lines": "Builds on its lines" };

function Trial({ trial }: { trial: RevertTrial }) {
  if (trial.outcome === "not-tried") return <Notice tone="warn">The revert could not be tried. {trial.reason}</Notice>;
  const tip = <CommitLink sha={trial.tip} />;
  if (trial.outcome === "clean") return <Notice tone="good">It applies cleanly to the branch's tip, {tip}.</Notice>;
  if (trial.outcome === "already-reverted")
    return <Notice tone="warn">The branch's tip, {tip}, no longer holds this change.</Notice>;
  return (
    <>
      <Notice tone="warn">
        Reverting <CommitLink sha={trial.sha} /> conflicts with the branch's tip, {tip}. Run the git commands and
        resolve these files.
      </Notice>
      <div>
        {trial.conflicts.map(({ path, excerpt }) => (
          <Disclosure key={path} title={<span className="code">{path}</span>}>
            <CodeBlock label="the conflict" text={excerpt} nowrap />
          </Disclosure>
        ))}
      </div>
    </>
  );
}

export function RevertSet({ plan }: { plan: RevertPlan }) {
  return (
    <>
      <ol aria-label="Commits to revert, newest first" className="max-h-56 divide-y overflow-y-auto rounded-md border">
        {plan.commits.map(({ commit, why }) => (
          <li key={commit.sha} className="flex items-start justify-between gap-3 px-2.5 py-1.5">
            <CommitLine commit={commit} />
            <Badge>{WHY[why]}</Badge>
          </li>
        ))}
      </ol>
      <Trial trial={plan.trial} />
    </>
  );
}
