"use client";

import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { CommitLink } from "@/components/ui/commit-link";
import { CopyButton } from "@/components/ui/copy-button";
import { ExternalLink, Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Card, PageHeader } from "@/components/ui/section";
import { Empty, NotFound, Query } from "@/components/ui/states";
import { useTitle } from "@/components/ui/use-title";
import { getFile } from "@/lib/api/files";
import { useApi } from "@/lib/api/hooks";

const LINE_REM = 1.25;
const PARSERS = { rev: parseAsString.withDefault(""), path: parseAsString.withDefault(""), line: parseAsInteger };

const centre = (marker: HTMLElement | null) => marker?.scrollIntoView({ block: "center" });

/** Two blocks of text and a bar, not an element for each line: LLVM has files of 60,000 lines. */
function NumberedText({ text, line }: { text: string; line: number | null }) {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return (
    <div
      role="group"
      aria-label="The file's text"
      tabIndex={0}
      className="max-h-[calc(100dvh-11rem)] overflow-auto rounded-lg"
    >
      <div
        className="relative flex w-max min-w-full gap-4 pr-4 font-mono text-xs"
        style={{ lineHeight: `${LINE_REM}rem` }}
      >
        {line !== null && line >= 1 && line <= lines.length && (
          <div
            key={line}
            ref={centre}
            role="img"
            aria-label={`Line ${line}: ${lines[line - 1]}`}
            className="absolute inset-x-0 border-l-2 border-accent bg-accent-soft"
            style={{ top: `${(line - 1) * LINE_REM}rem`, height: `${LINE_REM}rem` }}
          />
        )}
        <pre aria-hidden className="relative pl-3 text-right text-muted select-none">
          {lines.map((_, index) => index + 1).join("\n")}
        </pre>
        <pre className="relative">{lines.join("\n")}</pre>
      </div>
    </div>
  );
}

/** A file at a commit, opened at the line that a frame or a diagnostic names. */
export function FilePage() {
  const [{ rev, path, line }] = useQueryStates(PARSERS);
  const query = useApi(getFile, rev && path ? { rev, path } : null, { live: false });
  const { sha, matches = [], url } = query.data ?? {};
  const fullPath = (matches.length === 1 && matches[0]) || path;
  const place = line ? `${fullPath}:${line}` : fullPath;
  useTitle(place || "File");
  if (!rev || !path) return <NotFound title="This address names no file." />;
  return (
    <>
      <PageHeader
        title={<span className="font-mono text-base">{place}</span>}
        hint={
          sha && (
            <>
              As it was at <CommitLink sha={sha} />
            </>
          )
        }
        actions={
          <>
            {url && <ExternalLink href={line ? `${url}#L${line}` : url}>On {new URL(url).host}</ExternalLink>}
            <CopyButton text={place} label="Copy the path" labelled />
          </>
        }
      />
      <Card>
        <Query query={query} what="the file">
          {({ text, problem }) =>
            text === null ? (
              <Empty title={problem ?? "The file cannot be shown."}>
                {matches.length > 1 &&
                  matches.map((match) => (
                    <Link key={match} href={paths.file(rev, match, line)} className="code block py-0.5">
                      {match}
                    </Link>
                  ))}
              </Empty>
            ) : (
              <NumberedText text={text} line={line} />
            )
          }
        </Query>
      </Card>
    </>
  );
}
