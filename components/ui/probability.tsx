import { percent } from "@/lib/triage/figures";

/** A figure with a bar under it. */
export function Probability({ value }: { value: number }) {
  return (
    <span className="inline-flex w-10 shrink-0 flex-col text-xs leading-5 font-semibold tabular-nums">
      {percent(value)}
      <span aria-hidden className="h-1 overflow-hidden rounded-full bg-line">
        <span className="block h-full bg-accent" style={{ width: `${value * 100}%` }} />
      </span>
    </span>
  );
}
