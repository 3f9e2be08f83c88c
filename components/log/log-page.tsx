"use client";

import { FileX } from "lucide-react";
import { ExternalLink, Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { PageHeader } from "@/components/ui/section";
import { Empty, Query } from "@/components/ui/states";
import { useTitle } from "@/components/ui/use-title";
import { urlOf } from "@/lib/api/client";
import { useApi } from "@/lib/api/hooks";
import { downloadLog, getLog, type Log } from "@/lib/api/logs";
import { counted } from "@/lib/triage/figures";
import { LogViewer } from "./log-viewer";

function CappedNotice({ capped }: Pick<Log, "capped">) {
  if (!capped) return null;
  const parts = [
    capped.failures > 0 && counted(capped.failures, "further failure"),
    capped.longLines > 0 && `the ends of ${counted(capped.longLines, "very long line")}`,
    capped.outputLines > 0 && `${counted(capped.outputLines, "line")} of very long test output`,
  ].filter(Boolean);
  return parts.length > 0 && <Notice>The diagnosis left out {parts.join(", ")}. They can be read here.</Notice>;
}

function NoText({ log }: { log: Log }) {
  return (
    <Empty icon={FileX} title={log.pruned ? "This log's text has been deleted" : "This log is empty"}>
      What is known of it is on <Link href={paths.build(log.build.id)}>the build&apos;s page</Link>.{" "}
      {log.build.url && <ExternalLink href={log.build.url}>Look for it at the source</ExternalLink>}
    </Empty>
  );
}

function LogView({ log }: { log: Log }) {
  const { id, name, step, bot, build, lineCount } = log;
  useTitle(`${step.name} · ${bot.name} #${build.number}`);
  const hasText = !log.pruned && lineCount > 0;
  return (
    <div className="-mb-9 flex h-[calc(100dvh-7rem)] min-h-120 flex-col gap-3 lg:h-[calc(100dvh-4.75rem)]">
      <PageHeader
        title={
          <>
            {step.name} <span className="font-normal text-muted">{name}</span>
          </>
        }
        hint={
          <>
            <Link href={paths.bot(bot.id)}>{bot.name}</Link> ·{" "}
            <Link href={paths.build(build.id)}>build {build.number}</Link> · {counted(lineCount, "line")}
            {hasText && (
              <>
                {" · "}
                <a href={urlOf(downloadLog, { id })} download={`${bot.name}-${build.number}.log`} className="link">
                  Download
                </a>
              </>
            )}
          </>
        }
      />
      <CappedNotice capped={log.capped} />
      {hasText ? <LogViewer key={id} log={log} /> : <NoText log={log} />}
    </div>
  );
}

export function LogPage({ id }: { id: number }) {
  return (
    <Query query={useApi(getLog, { id }, { live: false })} what="the log">
      {(log) => <LogView log={log} />}
    </Query>
  );
}
