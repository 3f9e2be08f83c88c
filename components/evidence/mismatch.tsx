import clsx from "clsx";
import type { ReactNode } from "react";
import { Clamped } from "@/components/ui/clamped";
import type { Mismatch } from "@/lib/parse/failure";
import { compareLines, type Piece } from "./compare-lines";

function Line({ label, note, children }: { label: string; note: string | null; children: ReactNode }) {
  return (
    <div className="grid items-baseline gap-x-3 px-2.5 py-1.5 sm:grid-cols-[5.5rem_minmax(0,1fr)_auto]">
      <dt className="caption">{label}</dt>
      <dd className="code whitespace-pre-wrap">{children}</dd>
      {note && <dd className="text-xs text-muted">{note}</dd>}
    </div>
  );
}

function Marked({ pieces, as: Tag }: { pieces: Piece[]; as: "del" | "ins" }) {
  const look = Tag === "del" ? "bg-good-soft text-good" : "bg-bad-soft text-bad";
  return pieces.map(({ text, differs }, index) =>
    differs ? (
      <Tag key={index} className={clsx("rounded-xs font-bold underline decoration-2 underline-offset-3", look)}>
        {text}
      </Tag>
    ) : (
      text
    ),
  );
}

/** FileCheck's expected line above the nearest actual one. */
export function MismatchView({ mismatch }: { mismatch: Mismatch }) {
  const { directive, pattern, nearest, scanningFrom } = mismatch;
  const isExcluded = directive?.endsWith("-NOT") ?? false;
  const actualText = nearest?.text.trim() ?? "";
  const compared = pattern !== null && nearest && !isExcluded ? compareLines(pattern, actualText) : null;
  return (
    <dl className="divide-y rounded-md border">
      {pattern !== null && (
        <Line label={isExcluded ? "Forbidden" : "Expected"} note={directive}>
          {compared ? <Marked pieces={compared.expected} as="del" /> : <Clamped text={pattern} max={400} />}
        </Line>
      )}
      {nearest ? (
        <Line label={isExcluded ? "Found" : "Nearest"} note={`output line ${nearest.line}`}>
          {compared ? <Marked pieces={compared.actual} as="ins" /> : <Clamped text={actualText} max={400} />}
        </Line>
      ) : (
        <Line label="Nearest" note={null}>
          <span className="font-sans text-muted">FileCheck named no similar line.</span>
        </Line>
      )}
      {scanningFrom && (
        <Line label="Searched from" note={`output line ${scanningFrom.line}`}>
          <span className="text-muted">
            <Clamped text={scanningFrom.text.trim()} max={200} />
          </span>
        </Line>
      )}
    </dl>
  );
}
