import clsx from "clsx";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

interface CodeBlockProps {
  /** What it is, in lower case: "the command". Names the block and its copy button. */
  label: string;
  text: string;
  /** Shown above it. */
  caption?: string;
  /** Keeps columns aligned and scrolls sideways, as a patch or a caret line needs. */
  nowrap?: boolean;
  /** A height class, past which it scrolls. */
  maxHeight?: string;
  /** A marked-up form of `text`. */
  children?: ReactNode;
}

/** A command, script or excerpt, with its copy button. */
export function CodeBlock({ label, text, caption, nowrap, maxHeight = "max-h-80", children }: CodeBlockProps) {
  const block = (
    <div className="flex min-w-0 items-start rounded-md border bg-sunken">
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className={clsx("code min-w-0 flex-1 overflow-auto px-2.5 py-2", !nowrap && "whitespace-pre-wrap", maxHeight)}
      >
        {children ?? text}
      </pre>
      <span className="flex p-0.75">
        <CopyButton text={text} label={`Copy ${label}`} />
      </span>
    </div>
  );
  if (!caption) return block;
  return (
    <div className="flex min-w-0 flex-col gap-0.5">
      <span className="caption">{caption}</span>
      {block}
    </div>
  );
}
