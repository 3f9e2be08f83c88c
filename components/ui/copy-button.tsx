"use client";

import { Check, Copy, TriangleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "./button";

const SHOWN_MS = 1500;
const STATES = {
  idle: { icon: Copy, said: "" },
  copied: { icon: Check, said: "Copied" },
  refused: { icon: TriangleAlert, said: "The browser refused to copy. Select the text instead." },
};

interface CopyButtonProps {
  text: string;
  /** Such as "Copy the command". */
  label: string;
  /** Shows the label beside the icon. */
  labelled?: boolean;
}

export function CopyButton({ text, label, labelled }: CopyButtonProps) {
  const [state, setState] = useState<keyof typeof STATES>("idle");
  useEffect(() => {
    if (state !== "copied") return;
    const timer = setTimeout(() => setState("idle"), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setState("copied");
    } catch {
      setState("refused");
    }
  }

  const { icon, said } = STATES[state];
  const props = { icon, onClick: () => void copy(), title: said || label };
  return (
    <span className="relative inline-flex shrink-0">
      {labelled ? (
        <Button size="sm" {...props}>
          {label}
        </Button>
      ) : (
        <IconButton label={label} {...props} />
      )}
      <span aria-live="polite" className="sr-only">
        {said}
      </span>
    </span>
  );
}
