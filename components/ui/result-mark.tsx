import clsx from "clsx";

/** Text glyphs, not icons: a page of bots holds thousands of marks. */
const MARKS = {
  pass: { glyph: "✓", word: "passed", look: "bg-good-soft text-good" },
  fail: { glyph: "✕", word: "failed", look: "bg-bad text-surface" },
  known: { glyph: "✕", word: "failed as before", look: "bg-bad-soft text-bad" },
  flaky: { glyph: "~", word: "flaky", look: "bg-flaky-soft text-flaky" },
  infra: { glyph: "!", word: "infrastructure failure", look: "bg-warn-soft text-warn" },
  unknown: { glyph: "?", word: "unknown", look: "bg-sunken text-muted" },
  skipped: { glyph: "–", word: "skipped", look: "bg-sunken text-muted" },
  running: { glyph: "▸", word: "running", look: "bg-accent-soft text-accent" },
  pending: { glyph: "·", word: "not built yet", look: "border border-dashed border-line-strong text-muted" },
};

export type Mark = keyof typeof MARKS;

interface ResultMarkProps {
  mark: Mark;
  /** Read aloud and shown on hover, in place of the mark's own word. */
  label?: string;
  className?: string;
}

export function ResultMark({ mark, label, className }: ResultMarkProps) {
  const { glyph, word, look } = MARKS[mark];
  return (
    <span
      role="img"
      aria-label={label ?? word}
      title={label ?? word}
      data-glyph={glyph}
      className={clsx(
        "inline-grid size-4.5 shrink-0 place-items-center rounded align-middle font-sans text-[11px] leading-none font-bold",
        "before:content-[attr(data-glyph)]",
        look,
        className,
      )}
    />
  );
}

/** Says what the marks in a picture mean. */
export function MarkLegend({ marks }: { marks: Mark[] }) {
  return (
    <ul aria-hidden className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted">
      {marks.map((mark) => (
        <li key={mark} className="flex items-center gap-1">
          <ResultMark mark={mark} />
          {MARKS[mark].word}
        </li>
      ))}
    </ul>
  );
}
