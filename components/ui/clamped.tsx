"use client";

import { useState } from "react";

/** Text of any length: past `max` characters the rest waits behind a button. */
export function Clamped({ text, max }: { text: string; max: number }) {
  const [whole, setWhole] = useState(false);
  if (text.length <= max * 1.2) return text;
  return (
    <>
      {whole ? text : `${text.slice(0, max)}…`}{" "}
      <button type="button" className="link font-sans text-xs font-normal" onClick={() => setWhole(!whole)}>
        {whole ? "less" : "more"}
      </button>
    </>
  );
}
