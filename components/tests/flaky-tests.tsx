"use client";

import { parseAsString, useQueryState } from "nuqs";
import { IncidentLinks } from "@/components/builds/incident-links";
import { Cause } from "@/components/evidence/cause";
import { SearchInput } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { PagedList } from "@/components/ui/paged-list";
import { paths } from "@/components/ui/paths";
import { RowLink } from "@/components/ui/row-link";
import { Card, PageHeader } from "@/components/ui/section";
import { Empty } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useDebounced } from "@/components/ui/use-debounced";
import { useApiPages } from "@/lib/api/hooks";
import { listFlakyTests, type FlakyTest } from "@/lib/api/search";
import { counted } from "@/lib/triage/figures";

function FlakyRow({ test, most }: { test: FlakyTest; most: number }) {
  return (
    <li data-row className="grid gap-x-4 gap-y-1 px-3 py-2 md:grid-cols-[minmax(0,1fr)_17rem]">
      <div className="min-w-0 text-muted">
        <RowLink href={paths.test(test.name)} className="code text-ink">
          {test.name}
        </RowLink>
        <Cause failure={test} tone="flaky" />
      </div>
      <div className="flex flex-col gap-1 text-xs text-muted">
        <span>
          <span className="font-semibold text-ink">{counted(test.failureCount, "failure")}</span> on{" "}
          {counted(test.botCount, "bot")}
        </span>
        <span
          aria-hidden
          className="h-1 rounded-full bg-flaky"
          style={{ width: `${(100 * test.failureCount) / most}%` }}
        />
        <span>
          last seen <TimeAgo time={test.lastSeenAt} /> · <IncidentLinks ids={test.incidentIds} />
        </span>
      </div>
    </li>
  );
}

export function FlakyTests() {
  const [typed, setTyped] = useQueryState("q", parseAsString.withDefault(""));
  const q = useDebounced(typed.trim());
  const query = useApiPages(listFlakyTests, { q }, { keepPrevious: true });
  const most = query.data?.pages[0]?.items[0]?.failureCount ?? 1;
  return (
    <>
      <PageHeader
        title="Flakiest tests"
        hint="They fail and pass with no commit to blame."
        actions={
          <SearchInput
            label="Filter by name"
            maxLength={200}
            value={typed}
            onChange={({ target }) => void setTyped(target.value)}
            className="w-72"
          />
        }
      />
      <Card>
        <PagedList
          query={query}
          what="the tests"
          empty={
            <Empty title={q ? "No flaky test has that name" : "No test is known to be flaky"}>
              For the history of any test that has failed, <Link href={paths.search(q)}>search for it</Link>.
            </Empty>
          }
        >
          {(test) => <FlakyRow key={test.name} test={test} most={most} />}
        </PagedList>
      </Card>
    </>
  );
}
