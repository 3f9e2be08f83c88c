"use client";

import { Fragment } from "react";
import { CommitRow } from "@/components/commits/commit-row";
import { MayLackCommits } from "@/components/commits/may-lack-commits";
import { Link } from "@/components/ui/link";
import { PagedList } from "@/components/ui/paged-list";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import type { OutputOf } from "@/lib/api/client";
import { getBuildRange } from "@/lib/api/commits";
import { useApiPages } from "@/lib/api/hooks";
import { counted } from "@/lib/triage/figures";

type Range = OutputOf<typeof getBuildRange>;

const WHY_EMPTY: Record<Range["state"], [string, string]> = {
  bounded: ["No commit since the last green build", "The same code passed before, so no commit is to blame."],
  open: ["The range is open", "No earlier green build is known, so nobody is blamed."],
  waiting: ["Looking for this revision in git", "The range appears once the repository has been fetched."],
  missing: ["The branch does not hold this revision", "It may be a try build, or the branch was rewritten."],
};

function Bounds({ range: { state, lastGreen, total } }: { range: Range }) {
  if (state === "open" && total > 0) return "no earlier green build is known; these came since the previous build";
  if (!lastGreen) return null;
  return (
    <>
      {counted(total, "commit")} since <Link href={paths.build(lastGreen.id)}>green build {lastGreen.number}</Link>
    </>
  );
}

export function BuildRange({ id }: { id: number }) {
  const query = useApiPages(getBuildRange, { id });
  const range = query.data?.pages[0];
  const [title, advice] = WHY_EMPTY[range?.state ?? "waiting"];
  const firstOlder = query.data?.pages.flatMap(({ items }) => items).find((commit) => !commit.sincePreviousBuild);
  return (
    <Section title="Range" hint={range && <Bounds range={range} />} flush>
      {range?.mayLackCommits && <MayLackCommits className="p-2" />}
      <div className="max-h-112 overflow-y-auto">
        <PagedList query={query} what="the range" empty={<Empty title={title}>{advice}</Empty>}>
          {(commit) => (
            <Fragment key={commit.sha}>
              {commit === firstOlder && <li className="caption bg-sunken px-3 py-0.5">Already in the build before</li>}
              <CommitRow commit={commit} />
            </Fragment>
          )}
        </PagedList>
      </div>
    </Section>
  );
}
