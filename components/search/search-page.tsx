"use client";

import { SearchX } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { SearchInput } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { PageHeader, Section } from "@/components/ui/section";
import { Empty, Query } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { useApi } from "@/lib/api/hooks";
import { search, type SearchResults } from "@/lib/api/search";
import { BotHit, CauseHit, CommitHit, TestHit } from "./hits";

const FEW = 10;
const MANY = 100;

interface GroupProps<Hit> {
  title: string;
  hits: { items: Hit[]; more: boolean };
  onMore: () => void;
  children: (hit: Hit) => ReactNode;
}

function Group<Hit>({ title, hits: { items, more }, onMore, children }: GroupProps<Hit>) {
  const [opened, setOpened] = useState(false);
  if (items.length === 0) return null;
  const hasHidden = !opened && (more || items.length > FEW);
  function open() {
    setOpened(true);
    onMore();
  }
  return (
    <Section title={title} hint={`${items.length}${more ? "+" : ""}`} flush>
      <ul className="divide-y">
        {items.slice(0, opened ? MANY : FEW).map((hit, index) => (
          <li key={index} data-row className="px-3 py-1.5">
            {children(hit)}
          </li>
        ))}
      </ul>
      {(hasHidden || more) && (
        <div className="flex justify-center border-t p-2 text-muted">
          {hasHidden ? <Button onClick={open}>Show more</Button> : "There are more. Add a word to narrow them."}
        </div>
      )}
    </Section>
  );
}

function Results({ results, onMore }: { results: SearchResults; onMore: () => void }) {
  if (Object.values(results).every(({ items }) => items.length === 0)) {
    return (
      <Empty icon={SearchX} title="Nothing stored holds all those words">
        Try fewer words, without paths or addresses. For a whole error message, <Link href="/paste">paste it</Link>:
        that matches by signature.
      </Empty>
    );
  }
  return (
    <>
      <Group title="Failures" hits={results.causes} onMore={onMore}>
        {(hit) => <CauseHit hit={hit} />}
      </Group>
      <Group title="Tests" hits={results.tests} onMore={onMore}>
        {(hit) => <TestHit hit={hit} />}
      </Group>
      <Group title="Commits" hits={results.commits} onMore={onMore}>
        {(hit) => <CommitHit hit={hit} />}
      </Group>
      <Group title="Bots" hits={results.bots} onMore={onMore}>
        {(hit) => <BotHit hit={hit} />}
      </Group>
    </>
  );
}

export function SearchPage() {
  const [typed, setTyped] = useQueryState("q", parseAsString.withDefault(""));
  const q = useDebounced(typed.trim());
  const [limit, setLimit] = useState(FEW);
  const query = useApi(search, q ? { q, limit } : null, { keepPrevious: true });
  return (
    <>
      <PageHeader title="Have we seen this before?" />
      <SearchInput
        label="Test, message, function, commit or bot"
        autoFocus
        maxLength={2000}
        value={typed}
        onChange={({ target }) => void setTyped(target.value)}
        className="w-full"
      />
      {q ? (
        <Query query={query} what="the results">
          {(results) => <Results results={results} onMore={() => setLimit(MANY)} />}
        </Query>
      ) : (
        <Empty title="Search every stored failure">
          Give part of a test&apos;s name, words from a message, a function in a stack, a commit&apos;s hash, number,
          subject or author, or a bot. Or see <Link href="/tests">the flakiest tests</Link>.
        </Empty>
      )}
    </>
  );
}
