import { Clamped } from "@/components/ui/clamped";
import { Disclosure } from "@/components/ui/disclosure";
import { shortRevision } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import type { OutputOf } from "@/lib/api/client";
import type { CommitSummary, getCommit } from "@/lib/api/commits";
import type { ChangedFile } from "@/lib/triage/commit";
import { counted } from "@/lib/triage/figures";

const FILES_SHOWN = 12;

function Files({ sha, files }: { sha: string; files: ChangedFile[] }) {
  return (
    <ul className="code">
      {files.map(({ path, added, removed, status }) => (
        <li key={path} className="flex justify-between gap-3">
          {status === "deleted" ? (
            <del>{path}</del>
          ) : (
            <Link href={paths.file(sha, path)} plain className="hover:underline">
              {path}
            </Link>
          )}
          {added !== null && (
            <span className="whitespace-nowrap text-muted">
              +{added} −{removed}
            </span>
          )}
        </li>
      ))}
    </ul>
  );
}

export function CommitChange({ commit: { sha, body, files } }: Pick<OutputOf<typeof getCommit>, "commit">) {
  const rest = files.slice(FILES_SHOWN);
  if (!body.trim() && files.length === 0) return null;
  return (
    <Section title="Change" hint={counted(files.length, "file")}>
      {body.trim() && (
        <p className="wrap-anywhere whitespace-pre-wrap">
          <Clamped text={body.trim()} max={600} />
        </p>
      )}
      <Files sha={sha} files={files.slice(0, FILES_SHOWN)} />
      {rest.length > 0 && (
        <Disclosure title={counted(rest.length, "more file")}>
          <Files sha={sha} files={rest} />
        </Disclosure>
      )}
    </Section>
  );
}

export function AlsoMatches({ commits, shown }: { commits: CommitSummary[]; shown: CommitSummary }) {
  if (commits.length === 0) return null;
  return (
    <Section title="Also goes by that name">
      {commits.map(({ sha, branchId, subject }) => (
        <p key={`${branchId} ${sha}`} className="wrap-anywhere">
          <Link href={`${paths.commit(sha)}?branch=${branchId}`} className="code">
            {shortRevision(sha)}
          </Link>{" "}
          {subject} {branchId !== shown.branchId && <span className="text-muted">(on another branch)</span>}
        </p>
      ))}
    </Section>
  );
}
