import clsx from "clsx";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { isRed, type BuildStep } from "@/lib/api/builds";
import { durationOf, Result } from "./result";

function StepRow({ step }: { step: BuildStep }) {
  const { name, result, summary, parent, logs } = step;
  return (
    <li className={clsx("flex items-start gap-2 py-1 pr-3", parent === null ? "pl-3" : "pl-9")}>
      <Result result={result} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <span className={clsx(isRed(result) && "font-semibold")}>{name}</span>
        {logs.map((log) => (
          <Link
            key={log.id}
            href={paths.log(log.id, parent === null ? null : log.line)}
            className="ml-3 inline-block text-xs"
          >
            {log.name}
            {log.pruned && " (deleted)"}
          </Link>
        ))}
        {isRed(result) && !summary.startsWith(name) && <p className="line-clamp-2 text-xs text-muted">{summary}</p>}
      </div>
      <span className="text-xs leading-5 whitespace-nowrap text-muted tabular-nums">{durationOf(step)}</span>
    </li>
  );
}

export function BuildSteps({ steps }: { steps: BuildStep[] }) {
  if (steps.length === 0) return null;
  return (
    <Section title="Steps" flush>
      <ol className="divide-y">
        {steps.map((step) => (
          <StepRow key={step.number} step={step} />
        ))}
      </ol>
    </Section>
  );
}
