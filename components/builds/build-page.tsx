"use client";

import { lowerCase, upperFirst } from "es-toolkit";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Clamped } from "@/components/ui/clamped";
import { CommitLink } from "@/components/ui/commit-link";
import { Fact, Facts } from "@/components/ui/facts";
import { ExternalLink, Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { paths } from "@/components/ui/paths";
import { PageHeader, Section } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useTitle } from "@/components/ui/use-title";
import { getBuild, isGreen, type Build, type BuildSummary } from "@/lib/api/builds";
import { useApi } from "@/lib/api/hooks";

import { BuildFailures } from "./build-failures";
import { BuildSteps } from "./build-steps";
import { durationOf, lookOf, Result, ResultBadge } from "./result";
import { SideBySide } from "./side-by-side";

function Neighbour({ build, side }: { build: BuildSummary | null; side: "Previous" | "Next" }) {
  if (!build) return null;
  return (
    <Link href={paths.build(build.id)} plain title={`${side} build`} className={buttonClass()}>
      {side === "Previous" && <ChevronLeft aria-hidden className="size-3.5" />}
      <span className="sr-only">{side} build</span>
      <Result result={build.result} /> {build.number}
      {side === "Next" && <ChevronRight aria-hidden className="size-3.5" />}
    </Link>
  );
}

function Header({ build }: { build: Build }) {
  const { bot, number, result, revision, branch, worker, url, source } = build;
  const duration = durationOf(build);
  return (
    <PageHeader
      title={
        <>
          <Link href={paths.bot(bot.id)} plain className="hover:underline">
            {bot.name}
          </Link>{" "}
          <span className="font-normal text-muted">#{number}</span> <ResultBadge result={result} />
        </>
      }
      hint={
        <span className="flex flex-wrap items-baseline gap-x-4">
          <span>
            {revision ? <CommitLink sha={revision} /> : "No revision"} on {branch}
          </span>
          <span>
            started <TimeAgo time={build.startedAt} />
            {duration && `, took ${duration}`}
          </span>
          {worker && <span>worker {worker}</span>}
          {build.forced && <Badge>forced</Badge>}
          {url && (
            <ExternalLink href={url} title={source.name}>
              Open at the source
            </ExternalLink>
          )}
        </span>
      }
      actions={
        <>
          <Neighbour build={build.previous} side="Previous" />
          <Neighbour build={build.next} side="Next" />
        </>
      }
    />
  );
}

/** Why the page shows no failure, or not yet. */
function State({ build: { state, error, result, summary, failureCount } }: { build: Build }) {
  if (error) return <Notice tone="warn">Its steps or logs could not be read. {error}</Notice>;
  if (state === "running") return <Notice tone="accent">Still running. This page updates when it ends.</Notice>;
  if (state !== "ready") return <Notice tone="accent">Reading its logs. The failures appear here in a moment.</Notice>;
  if (isGreen(result))
    return <Notice tone="good">It passed. Steps and logs of green builds stay at the source.</Notice>;
  if (failureCount > 0) return null;
  return (
    <Notice>
      {upperFirst(lookOf(result).word)}, with no failure in its logs. <span className="code">{summary}</span>
    </Notice>
  );
}

const PROPERTY_LABELS: Record<string, string> = { builddir: "Build folder", cmakeArguments: "CMake arguments" };

function Properties({ properties }: Pick<Build, "properties">) {
  const known = Object.entries(properties).filter(([, value]) => value !== "");
  if (known.length === 0) return null;
  return (
    <Section title="Configuration">
      <Facts>
        {known.map(([name, value]) => (
          <Fact key={name} label={PROPERTY_LABELS[name] ?? upperFirst(lowerCase(name))}>
            <span className="code">
              <Clamped text={value} max={120} />
            </span>
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}

function BuildView({ build }: { build: Build }) {
  useTitle(`${build.bot.name} #${build.number}`);
  return (
    <>
      <Header build={build} />
      <State build={build} />
      <BuildFailures build={build} />
      <SideBySide>
        <BuildSteps steps={build.steps} />
        <Properties properties={build.properties} />
      </SideBySide>
    </>
  );
}

export function BuildPage({ id }: { id: number }) {
  return (
    <Query query={useApi(getBuild, { id })} what="the build">
      {(build) => <BuildView build={build} />}
    </Query>
  );
}
