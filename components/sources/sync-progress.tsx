"use client";

import { RefreshCw } from "lucide-react";
import { Notice } from "@/components/ui/notice";
import { useApi } from "@/lib/api/hooks";
import { listRepositories } from "@/lib/api/repositories";
import { listSources, type Source } from "@/lib/api/sources";
import { counted, percent } from "@/lib/triage/figures";

export function SourceProgress({ source: { name, builders, progress } }: { source: Source }) {
  const { listed, unread } = progress;
  const found = `${counted(builders, "bot")}, ${percent(listed)} of builds listed`;
  return (
    <span className="inline-flex flex-wrap items-center gap-x-2">
      <span
        role="progressbar"
        aria-label={`Builds listed from ${name}`}
        aria-valuenow={Math.round(listed * 100)}
        className="h-1.5 w-24 overflow-hidden rounded-full bg-line-strong"
      >
        <span className="block h-full bg-accent transition-[width]" style={{ width: `${listed * 100}%` }} />
      </span>
      {builders === 0 ? "asking for its bots" : found}
      {unread > 0 && `, logs of ${counted(unread, "build")} to read`}
    </span>
  );
}

/** What is still being read for the first time. Nothing once all is there. */
export function SyncProgress() {
  const sources = useApi(listSources, {}).data?.items.filter(({ health }) => health === "syncing") ?? [];
  const repositories = useApi(listRepositories, {}).data?.items ?? [];
  const unfetched = repositories.filter(
    ({ state, fetchedAt }) => !fetchedAt && ["waiting", "fetching"].includes(state),
  );
  if (sources.length + unfetched.length === 0) return null;
  return (
    <Notice tone="accent" icon={RefreshCw}>
      {sources.map((source) => (
        <p key={source.id}>
          <span className="pr-2 font-medium">Reading {source.name}, red bots first</span>
          <SourceProgress source={source} />
        </p>
      ))}
      {unfetched.map(({ id, location, progress }) => (
        <p key={id}>
          <span className="font-medium">Fetching {location}.</span> Until then, ranges come from the master and may lack
          commits. <span className="code text-muted">{progress}</span>
        </p>
      ))}
    </Notice>
  );
}
