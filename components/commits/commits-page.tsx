"use client";

import { useRouter } from "next/navigation";
import { parseAsString, useQueryState } from "nuqs";
import { IncidentLinks } from "@/components/builds/incident-links";
import { Badge } from "@/components/ui/badge";
import { Input } from "@/components/ui/inputs";
import { PagedList } from "@/components/ui/paged-list";
import { paths } from "@/components/ui/paths";
import { PageHeader, Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { listCommits } from "@/lib/api/commits";
import { useApiPages } from "@/lib/api/hooks";
import { CommitRow } from "./commit-row";
import { RevisionForm } from "./revision-form";

export function CommitsPage() {
  const router = useRouter();
  const [typed, setTyped] = useQueryState("author", parseAsString.withDefault(""));
  const author = useDebounced(typed.trim()) || undefined;
  const query = useApiPages(listCommits, { author }, { keepPrevious: true });
  const empty = author ? (
    <Empty title="No stored commit is by that author">Try part of the name or the address.</Empty>
  ) : (
    <Empty title="No commits yet">They appear once a source or its repository has been read.</Empty>
  );
  return (
    <>
      <PageHeader
        title="Did I break it?"
        hint="Give a commit to see which bots have built it, and what failed."
        actions={
          <RevisionForm label="Commit" action="Check" onSubmit={(rev) => rev && router.push(paths.commit(rev))} />
        }
      />
      <Section
        title={author ? `Commits by ${author}` : "Latest commits"}
        actions={
          <Input
            type="search"
            aria-label="Author"
            placeholder="Author's name or address"
            maxLength={200}
            value={typed}
            onChange={({ target }) => void setTyped(target.value)}
            className="w-64"
          />
        }
        flush
      >
        <PagedList query={query} what="the commits" empty={empty}>
          {(commit) => (
            <CommitRow key={`${commit.branchId} ${commit.sha}`} commit={commit}>
              {commit.suspectedIn.length > 0 && (
                <Badge tone="warn">
                  Suspect in <IncidentLinks ids={commit.suspectedIn} />
                </Badge>
              )}
            </CommitRow>
          )}
        </PagedList>
      </Section>
    </>
  );
}
