import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Checkbox, Input, SearchInput, Select } from "@/components/ui/inputs";
import { INCIDENT_TABS } from "@/lib/api/incidents";
import type { Source } from "@/lib/api/sources";
import { ACTION_LABELS, actionSchema } from "@/lib/triage/verdict";

/** Named as the API names them. */
const PARSERS = {
  q: parseAsString,
  nextStep: parseAsStringLiteral(actionSchema.options),
  unclaimed: parseAsBoolean,
  sourceId: parseAsInteger,
  author: parseAsString,
  owner: parseAsString,
  builderId: parseAsInteger,
  branch: parseAsString,
  test: parseAsString,
};

/** Filters that only a link sets. */
const CHIPS: Record<string, string> = { owner: "Owner", builderId: "Bot", branch: "Branch", test: "Test" };

export const tabParser = parseAsStringLiteral(INCIDENT_TABS).withDefault("open").withOptions({ history: "push" });

export const useFilters = () => useQueryStates(PARSERS);

export function Filters({ sources }: { sources: Source[] }) {
  const [filters, setFilters] = useFilters();
  const set = (change: Partial<typeof filters>) => void setFilters(change);
  return (
    <div role="search" aria-label="Incidents" className="flex flex-wrap items-center gap-2">
      <SearchInput
        label="Filter by message, test or frame"
        maxLength={200}
        value={filters.q ?? ""}
        onChange={({ target }) => set({ q: target.value || null })}
        className="w-full sm:w-80"
      />
      <Input
        aria-label="Suspect's author"
        placeholder="Suspect's author"
        maxLength={200}
        value={filters.author ?? ""}
        onChange={({ target }) => set({ author: target.value || null })}
        className="w-36 max-sm:w-0 max-sm:min-w-24 max-sm:flex-1"
      />
      <Select
        aria-label="Next step"
        value={filters.nextStep ?? ""}
        onChange={({ target }) => set({ nextStep: PARSERS.nextStep.parse(target.value) })}
        className="max-sm:w-32"
      >
        <option value="">Any next step</option>
        {actionSchema.options.map((action) => (
          <option key={action} value={action}>
            {ACTION_LABELS[action]}
          </option>
        ))}
      </Select>
      {(sources.length > 1 || filters.sourceId !== null) && (
        <Select
          aria-label="Source"
          value={filters.sourceId ?? ""}
          onChange={({ target }) => set({ sourceId: PARSERS.sourceId.parse(target.value) })}
        >
          <option value="">Any source</option>
          {sources.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </Select>
      )}
      <Checkbox
        label="Unclaimed"
        checked={filters.unclaimed ?? false}
        onChange={({ target }) => set({ unclaimed: target.checked || null })}
      />
      {Object.entries(filters).map(
        ([name, value]) =>
          value !== null &&
          CHIPS[name] && (
            <Button key={name} size="sm" icon={X} title="Remove this filter" onClick={() => set({ [name]: null })}>
              <span className="max-w-64 truncate">
                {CHIPS[name]}: {value}
              </span>
            </Button>
          ),
      )}
    </div>
  );
}
