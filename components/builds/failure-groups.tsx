"use client";

import clsx from "clsx";
import { groupBy } from "es-toolkit";
import { Fragment, useState, type ReactNode } from "react";
import { Cause } from "@/components/evidence/cause";
import { SearchInput } from "@/components/ui/inputs";
import { Section } from "@/components/ui/section";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Failure } from "@/lib/parse/failure";
import { counted, formatCount } from "@/lib/triage/figures";

const FILTER_FROM = 8;
const CAUSES_SHOWN = 100;
const TESTS_PER_CAUSE = 3;

interface FailureGroupsProps<Item> {
  title: string;
  items: Item[];
  failureOf: (item: Item) => Failure;
  /** With those that are not among `items`. */
  total: number;
  /** The index of the chosen item, where the caller keeps it. */
  choice?: [number, (index: number) => unknown];
  onFilter?: () => void;
  /** Below the list. */
  more?: ReactNode;
  /** Shows the chosen item. */
  children: (item: Item) => ReactNode;
}

interface Entry {
  failure: Failure;
  index: number;
}

function Group({ entries, chosen, choose }: { entries: Entry[]; chosen: number; choose: (index: number) => unknown }) {
  const [whole, setWhole] = useState(false);
  const shown = entries.filter(({ index }, rank) => whole || rank < TESTS_PER_CAUSE || index === chosen);
  return (
    <li className="py-1">
      {shown.map(({ failure, index }, rank) => (
        <div key={index} data-row>
          <button
            type="button"
            data-row-link
            aria-pressed={index === chosen}
            onClick={() => choose(index)}
            className={clsx(
              "block w-full border-l-3 px-2.5 py-0.5 text-left -outline-offset-2",
              index === chosen ? "border-accent bg-accent-soft" : "border-transparent hover:bg-sunken",
            )}
          >
            {(rank === 0 || !failure.test) && <Cause failure={failure} />}
            <span className="block truncate font-mono text-xs text-muted" title={failure.test ?? undefined}>
              {failure.test}
            </span>
          </button>
        </div>
      ))}
      {shown.length < entries.length && (
        <button type="button" className="link px-3 text-xs" onClick={() => setWhole(true)}>
          {formatCount(entries.length - shown.length)} more with this cause
        </button>
      )}
    </li>
  );
}

/** Failures by cause, with the chosen one beside them. A lone failure needs no list. */
export function FailureGroups<Item>({
  title,
  items,
  failureOf,
  total,
  choice,
  onFilter,
  more,
  children,
}: FailureGroupsProps<Item>) {
  const ownChoice = useState(0);
  const [wanted, choose] = choice ?? ownChoice;
  const chosen = wanted in items ? wanted : 0;
  const [filter, setFilter] = useState("");
  const entries = items
    .map((item, index) => ({ failure: failureOf(item), index }))
    .filter(({ failure }) => `${failure.test} ${failure.message}`.toLowerCase().includes(filter.trim().toLowerCase()));
  const groups = Object.entries(groupBy(entries, ({ failure }) => `cause ${failure.signature}`));
  const { shown, toggle } = useFirstFew(groups, CAUSES_SHOWN);
  const item = items[chosen];
  const hasList = total > 1;
  return (
    <Section
      title={title}
      hint={
        hasList &&
        `${items.length < total ? `the first ${formatCount(items.length)} of ` : ""}${counted(total, "failure")}`
      }
      actions={
        items.length >= FILTER_FROM && (
          <SearchInput
            label="Filter these failures"
            value={filter}
            onChange={({ target }) => {
              setFilter(target.value);
              onFilter?.();
            }}
          />
        )
      }
      flush
    >
      <div className={clsx("grid grid-cols-1", hasList && "lg:grid-cols-[24rem_minmax(0,1fr)]")}>
        {hasList && (
          <div className="max-h-56 overflow-y-auto max-lg:border-b lg:max-h-140 lg:border-r">
            <ul aria-label="Failures by cause" className="divide-y">
              {shown.map(([signature, group]) => (
                <Group key={signature} entries={group} chosen={chosen} choose={choose} />
              ))}
            </ul>
            {toggle}
            {groups.length === 0 && <p className="p-3 text-muted">None of these matches.</p>}
            {more}
          </div>
        )}
        <div className="flex min-w-0 flex-col gap-3 p-3">
          {item && <Fragment key={chosen}>{children(item)}</Fragment>}
        </div>
      </div>
    </Section>
  );
}
