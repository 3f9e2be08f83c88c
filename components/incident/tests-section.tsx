import { useQueryState } from "nuqs";
import { KindBadge } from "@/components/evidence/kind";
import { SearchInput } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { ResultMark } from "@/components/ui/result-mark";
import { Section } from "@/components/ui/section";
import { Empty, LoadMore, Query } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { useApiPages } from "@/lib/api/hooks";
import { listIncidentTests, type Incident } from "@/lib/api/incidents";
import { counted, formatCount } from "@/lib/triage/figures";

export function useIncidentTests(id: number, filter: string) {
  const query = useApiPages(listIncidentTests, { id, q: useDebounced(filter) || undefined }, { keepPrevious: true });
  return { query, tests: query.data?.pages.flatMap(({ items }) => items) ?? [] };
}

export function TestsSection({ incident: { id, testCount } }: { incident: Incident }) {
  const [filter, setFilter] = useQueryState("test", { defaultValue: "" });
  const { query, tests } = useIncidentTests(id, filter);
  const search = (testCount > 10 || filter) && (
    <SearchInput
      label="Filter the tests"
      maxLength={200}
      value={filter}
      onChange={({ target }) => void setFilter(target.value)}
    />
  );
  return (
    <Section id="tests" title="Tests" hint={formatCount(testCount)} actions={search} flush>
      <Query query={query} what="the tests">
        {() => (
          <div className="relative max-h-96 overflow-y-auto">
            {tests.length === 0 && <Empty title="No test matches" />}
            <ul className="divide-y">
              {tests.map(({ test, signature, kind, message, builderCount, failing, buildId }) => (
                <li key={test + signature} data-row className="flex items-start gap-2 px-3 py-1.5">
                  <ResultMark
                    mark={failing ? "fail" : "pass"}
                    label={failing ? "still failing" : "no longer failing"}
                  />
                  <Link href={paths.test(test)} data-row-link className="code min-w-0">
                    {test}
                  </Link>
                  <Link
                    plain
                    href={paths.build(buildId)}
                    title={message}
                    className="ml-auto flex shrink-0 flex-wrap justify-end gap-x-2 text-xs text-muted hover:underline max-sm:flex-col max-sm:items-end"
                  >
                    <KindBadge kind={kind} tone="neutral" />
                    {counted(builderCount, "bot")}
                  </Link>
                </li>
              ))}
            </ul>
            <LoadMore query={query} />
          </div>
        )}
      </Query>
    </Section>
  );
}
