"use client";

import { uniq } from "es-toolkit";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { useDeferredValue } from "react";
import { SyncProgress } from "@/components/sources/sync-progress";
import { SearchInput, Select } from "@/components/ui/inputs";
import { Link } from "@/components/ui/link";
import { MarkLegend } from "@/components/ui/result-mark";
import { PageHeader, Section } from "@/components/ui/section";
import { Empty, LoadMore, Query } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { listBots, type Bot } from "@/lib/api/bots";
import { useApiPages } from "@/lib/api/hooks";
import { formatCount } from "@/lib/triage/figures";
import { BotTiles, FleetMap, RedBots } from "./bot-lists";
import { FACETS, passes, VIEW_NAMES, VIEWS } from "./filters";

const word = parseAsString.withDefault("");
const view = parseAsStringLiteral(VIEW_NAMES).withDefault("all");
const useFilters = () => useQueryStates({ view, q: word, tag: word, platform: word, source: word });

const SCREENFUL = 20;

const GROUPS = [
  { status: "red", title: "Red", List: RedBots },
  { status: "green", title: "Green", List: BotTiles },
  { status: "unknown", title: "No result yet", List: BotTiles },
];

function FilterControls({ bots }: { bots: Bot[] }) {
  const [filters, setFilters] = useFilters();
  return (
    <>
      <SearchInput
        label="Filter by name or cause"
        value={filters.q}
        onChange={({ target }) => void setFilters({ q: target.value })}
        className="w-full sm:w-60"
      />
      {FACETS.map(({ name, all, valuesOf }) => {
        const values = uniq([...bots.flatMap(valuesOf), filters[name]].filter(Boolean)).sort();
        if (values.length < (filters[name] ? 1 : 2)) return null;
        return (
          <Select
            key={name}
            aria-label={`Filter by ${name}`}
            value={filters[name]}
            onChange={({ target }) => void setFilters({ [name]: target.value })}
            className="min-w-0 max-sm:flex-1 sm:max-w-40"
          >
            <option value="">{all}</option>
            {values.map((value) => (
              <option key={value}>{value}</option>
            ))}
          </Select>
        );
      })}
    </>
  );
}

function Fleet({ bots, whole }: { bots: Bot[]; whole: boolean }) {
  const [filters, setFilters] = useFilters();
  const filtered = bots.filter((bot) => passes(bot, filters));
  const shown = filtered.filter(VIEWS[filters.view].shows);
  const tabs = VIEW_NAMES.filter((name) => name !== "retired" || bots.some(VIEWS.retired.shows)).map((value) => ({
    value,
    title: VIEWS[value].title,
    count: filtered.filter(VIEWS[value].shows).length,
  }));
  return (
    <Tabs label="Bots by state" tabs={tabs} value={filters.view} onChange={(view) => setFilters({ view })}>
      {shown.length > SCREENFUL && <FleetMap bots={shown} />}
      {GROUPS.map(({ status, title, List }) => {
        const members = shown.filter((bot) => bot.status === status);
        if (members.length === 0) return null;
        return (
          <Section key={status} title={title} hint={formatCount(members.length)} flush>
            <List bots={whole ? members : members.slice(0, SCREENFUL)} />
          </Section>
        );
      })}
      {shown.length === 0 ? (
        <Empty title="No bot matches">
          <Link href="/bots">Show all bots</Link>
        </Empty>
      ) : (
        <div className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted">
          Recent builds, newest on the left:
          <MarkLegend marks={["pass", "fail", "infra", "running", "skipped"]} />
        </div>
      )}
    </Tabs>
  );
}

export function BotsPage() {
  const query = useApiPages(listBots, {});
  const bots = query.data?.pages.flatMap(({ items }) => items) ?? [];
  // The first screen is painted before the rest is drawn.
  const whole = useDeferredValue(bots.length > 0);
  return (
    <>
      <PageHeader title="Bots" actions={bots.length > 0 && <FilterControls bots={bots} />} />
      <SyncProgress />
      <Query query={query} what="the bots">
        {() =>
          bots.length > 0 ? (
            <Fleet bots={bots} whole={whole} />
          ) : (
            <Empty title="No bots yet">
              They appear once a source has been read. Add or check one in <Link href="/settings">Settings</Link>.
            </Empty>
          )
        }
      </Query>
      <LoadMore query={query} />
    </>
  );
}
