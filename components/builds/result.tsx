import { Badge } from "@/components/ui/badge";
import { formatDuration } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark, type Mark } from "@/components/ui/result-mark";
import type { Tone } from "@/components/ui/tone";
import type { BuildResult, BuildSummary } from "@/lib/api/builds";

const RESULTS: Record<BuildResult | "running", { mark: Mark; tone: Tone; word: string }> = {
  success: { mark: "pass", tone: "good", word: "passed" },
  warnings: { mark: "pass", tone: "good", word: "passed with warnings" },
  failure: { mark: "fail", tone: "bad", word: "failed" },
  exception: { mark: "infra", tone: "warn", word: "ended in an exception" },
  retry: { mark: "infra", tone: "warn", word: "interrupted" },
  cancelled: { mark: "skipped", tone: "neutral", word: "cancelled" },
  skipped: { mark: "skipped", tone: "neutral", word: "skipped" },
  running: { mark: "running", tone: "accent", word: "running" },
};

export const lookOf = (result: BuildResult | null) => RESULTS[result ?? "running"];

export function Result({ result }: { result: BuildResult | null }) {
  const { mark, word } = lookOf(result);
  return <ResultMark mark={mark} label={word} />;
}

export function ResultBadge({ result }: { result: BuildResult | null }) {
  const { tone, word } = lookOf(result);
  return (
    <Badge tone={tone} className="align-middle tracking-normal">
      {word}
    </Badge>
  );
}

interface BuildMarkProps {
  build: Pick<BuildSummary, "id" | "number">;
  mark: Mark;
  word: string;
}

/** No tab stop: a page holds thousands, and the bot's page lists the same builds. */
export function BuildMark({ build, mark, word }: BuildMarkProps) {
  return (
    <Link href={paths.build(build.id)} plain tabIndex={-1} className="flex hover:opacity-70">
      <ResultMark mark={mark} label={`Build ${build.number}: ${word}`} />
    </Link>
  );
}

export function RecentBuilds({ builds }: { builds: BuildSummary[] }) {
  return (
    <span className="flex shrink-0 gap-0.5">
      {builds.map((build) => (
        <BuildMark key={build.id} build={build} {...lookOf(build.result)} />
      ))}
    </span>
  );
}

export function durationOf({ startedAt, finishedAt }: Record<"startedAt" | "finishedAt", string | null>) {
  return startedAt && finishedAt && formatDuration((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000);
}
