import { useState } from "react";
import { formatCount } from "@/lib/triage/figures";
import { Button } from "./button";

/** The start of a long list, and the button that shows the rest. */
export function useFirstFew<Item>(items: Item[], count: number) {
  const [all, setAll] = useState(false);
  const toggle = items.length > count && (
    <Button variant="ghost" size="sm" aria-expanded={all} onClick={() => setAll(!all)}>
      {all ? "Show fewer" : `Show all ${formatCount(items.length)}`}
    </Button>
  );
  return { shown: all ? items : items.slice(0, count), toggle };
}
