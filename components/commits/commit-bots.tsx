import clsx from "clsx";
import { orderBy, partition } from "es-toolkit";
import { IncidentLinks } from "@/components/builds/incident-links";
import { Badge } from "@/components/ui/badge";
import { paths } from "@/components/ui/paths";
import { ResultMark, type Mark } from "@/components/ui/result-mark";
import { RowLink } from "@/components/ui/row-link";
import { Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { useFirstFew } from "@/components/ui/use-first-few";
import { BOT_VERDICTS, type BotStatus } from "@/lib/api/commits";
import { counted, formatCount } from "@/lib/triage/figures";

const GROUPS: Record<BotStatus["verdict"], { title: string; mark: Mark; note?: string }> = {
  "new-failures": { title: "New failures", mark: "fail", note: "another commit or a flake may be why" },
  "failed-before": { title: "Failed before it too", mark: "known" },
  unknown: { title: "Failed, with nothing to compare", mark: "unknown" },
  building: { title: "Building it now", mark: "running" },
  waiting: { title: "Still to come", mark: "pending" },
  passed: { title: "Passed", mark: "pass" },
};

const BOTS_PER_CAUSE = 6;

const destinationOf = ({ build, builderId }: BotStatus) => (build ? paths.build(build.id) : paths.bot(builderId));

function Names({ bots, className }: { bots: BotStatus[]; className?: string }) {
  return (
    <ul className={clsx("columns-[16rem]", className)}>
      {bots.map((bot) => (
        <li key={bot.builderId} data-row className="break-inside-avoid">
          <RowLink href={destinationOf(bot)} className="font-normal">
            {bot.name}
          </RowLink>{" "}
          {bot.verdict === "waiting" && bot.online === false && <Badge tone="warn">offline</Badge>}
          {bot.newFailureCount > 0 && bot.commitsInBuild !== null && (
            <span className="text-xs whitespace-nowrap text-muted" title="The commits that were new in its build">
              ({counted(bot.commitsInBuild, "commit")})
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

interface SharedCause {
  key: string;
  failure: BotStatus["newFailures"][number];
  isNew: boolean;
  bots: BotStatus[];
}

/** Each incident once, however many bots and tests show it. New ones first, then the widest. */
function causesOf(bots: BotStatus[]): SharedCause[] {
  const causes = new Map<string, SharedCause>();
  for (const bot of bots) {
    for (const failure of [...bot.newFailures, ...bot.oldFailures]) {
      const isNew = bot.newFailures.includes(failure);
      const key = `${isNew} ${failure.incidentId ?? failure.signature}`;
      const cause = causes.get(key) ?? { key, failure, isNew, bots: [] };
      if (!cause.bots.includes(bot)) cause.bots.push(bot);
      causes.set(key, cause);
    }
  }
  return orderBy([...causes.values()], ["isNew", (cause) => cause.bots.length], ["desc"]);
}

function CauseRow({ cause: { failure, isNew, bots } }: { cause: SharedCause }) {
  const { shown, toggle } = useFirstFew(bots, BOTS_PER_CAUSE);
  return (
    <li className="flex flex-col gap-1 px-3 py-2">
      <p className="code line-clamp-3 leading-5 font-medium" title={failure.message}>
        <Badge tone={isNew ? "bad" : "neutral"}>{isNew ? "new" : "there before"}</Badge> {failure.message}
      </p>
      <p className="flex flex-wrap gap-x-3 text-xs text-muted">
        <IncidentLinks ids={failure.incidentId ? [failure.incidentId] : []} />
        <span>{counted(bots.length, "bot")}</span>
        <span className="code">{failure.test}</span>
      </p>
      <Names bots={shown} />
      {toggle && <div className="-ml-2">{toggle}</div>}
    </li>
  );
}

function Members({ bots }: { bots: BotStatus[] }) {
  const [failing, others] = partition(bots, (bot) => bot.newFailures.length + bot.oldFailures.length > 0);
  const isCut = bots.some(
    (bot) => bot.newFailureCount + bot.oldFailureCount > bot.newFailures.length + bot.oldFailures.length,
  );
  return (
    <div className="divide-y">
      {failing.length > 0 && (
        <ul className="divide-y">
          {causesOf(failing).map((cause) => (
            <CauseRow key={cause.key} cause={cause} />
          ))}
        </ul>
      )}
      {isCut && (
        <p className="px-3 py-1.5 text-xs text-muted">
          These come from each build&apos;s first few failures. Open a build for all of them.
        </p>
      )}
      {others.length > 0 && <Names bots={others} className="px-3 py-1.5" />}
    </div>
  );
}

export function CommitBots({ bots }: { bots: BotStatus[] }) {
  if (bots.length === 0) return <Empty title="No bot builds this branch yet" />;
  return BOT_VERDICTS.map((verdict) => {
    const members = bots.filter((bot) => bot.verdict === verdict);
    const { title, mark, note } = GROUPS[verdict];
    if (members.length === 0) return null;
    return (
      <Section
        key={verdict}
        title={
          <span className="flex items-center gap-2">
            <span aria-hidden className="flex">
              <ResultMark mark={mark} />
            </span>
            {title}
          </span>
        }
        hint={[`${formatCount(members.length)} of ${counted(bots.length, "bot")}`, note].filter(Boolean).join("; ")}
        flush
      >
        <Members bots={members} />
      </Section>
    );
  });
}
