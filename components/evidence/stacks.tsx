"use client";

import clsx from "clsx";
import { UnfoldVertical } from "lucide-react";
import { useState } from "react";
import { Clamped } from "@/components/ui/clamped";
import type { Frame, Stack } from "@/lib/parse/failure";
import { counted } from "@/lib/triage/figures";
import { foldFrames } from "./fold-frames";
import { SourceLink } from "./source-link";

const FOLD_NAMES = { plumbing: "plumbing frame", generic: "library frame", component: "more frame" };

interface FramesProps {
  frames: Frame[];
  /** The first frame that points at a component. */
  blamed: Frame | undefined;
  revision?: string | null;
}

function FrameRows({ frames, blamed, revision }: FramesProps) {
  return frames.map((frame, position) => (
    <li
      key={position}
      className={clsx(
        "code flex gap-2 border-l-2 py-0.5 pr-2",
        frame === blamed ? "border-accent bg-accent-soft" : "border-transparent",
      )}
    >
      <span className="w-8 shrink-0 text-right text-muted">#{frame.index}</span>
      <span className="flex min-w-0 flex-1 flex-wrap gap-x-4">
        <span
          className={clsx("sm:min-w-64", frame === blamed && "font-bold", frame.role !== "component" && "text-muted")}
        >
          <Clamped text={frame.function ?? "(no symbol)"} max={140} />
        </span>
        <span className="text-muted">
          {frame.file ? <SourceLink file={frame.file} line={frame.line} revision={revision} /> : frame.module}
        </span>
      </span>
    </li>
  ));
}

function FoldedFrames(props: FramesProps) {
  const [open, setOpen] = useState(false);
  const roles = new Set(props.frames.map(({ role }) => role));
  const [role = "component"] = roles.size === 1 ? roles : [];
  return (
    <>
      <li>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className="flex min-h-6 w-full items-center gap-2 pl-5.5 text-xs text-muted -outline-offset-2 hover:bg-sunken"
        >
          <UnfoldVertical aria-hidden className="size-3" />
          {counted(props.frames.length, FOLD_NAMES[role])}
        </button>
      </li>
      {open && <FrameRows {...props} />}
    </>
  );
}

/** All of a report's stacks together: a sanitizer's access, freed by and allocated by. */
export function Stacks({ stacks, revision }: { stacks: Stack[]; revision?: string | null }) {
  const limit = stacks.length > 1 ? 3 : 5;
  return (
    <div className="divide-y overflow-hidden rounded-md border">
      {stacks.map(({ title, frames }, index) => {
        const blamed = frames.find(({ role }) => role === "component");
        return (
          <div key={index}>
            <p className="caption bg-sunken px-2.5 py-1 wrap-anywhere">{title || "Stack"}</p>
            <ol aria-label={title || "Stack"}>
              {foldFrames(frames, limit).map((run, position) => {
                const Rows = run.folded ? FoldedFrames : FrameRows;
                return <Rows key={position} frames={run.frames} blamed={blamed} revision={revision} />;
              })}
            </ol>
          </div>
        );
      })}
    </div>
  );
}
