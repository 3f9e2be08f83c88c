"use client";

import clsx from "clsx";
import { FileText, FileUp } from "lucide-react";
import { useRef, useState, type ClipboardEvent, type KeyboardEvent } from "react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/inputs";
import { formatCount } from "@/lib/triage/figures";
import { useDroppedFile } from "./use-dropped-file";

/** Laying out more than this in a textarea freezes the tab, so it is treated as a file. */
const MAX_SHOWN_CHARACTERS = 200_000;

interface PasteFormProps {
  /** Leaves the screen to the result. */
  compact: boolean;
  onSubmit: (content: Blob) => void;
  onClear: () => void;
}

export function PasteForm({ compact, onSubmit, onClear }: PasteFormProps) {
  const [text, setText] = useState("");
  const [file, setFile] = useState<File | null>(null);
  const picker = useRef<HTMLInputElement>(null);

  function show(nextText: string, nextFile: File | null = null) {
    setText(nextText);
    setFile(nextFile);
  }

  function takeFile(taken: File | undefined) {
    if (!taken) return;
    show("", taken);
    onSubmit(taken);
  }

  function onPaste(event: ClipboardEvent<HTMLTextAreaElement>) {
    event.preventDefault();
    const pasted = event.clipboardData.getData("text/plain");
    if (!pasted) return takeFile(event.clipboardData.files[0]);
    // A paste after a diagnosis is a new question, not more of the last one.
    const { selectionStart, selectionEnd } = event.currentTarget;
    const whole = compact ? pasted : text.slice(0, selectionStart) + pasted + text.slice(selectionEnd);
    if (whole.length > MAX_SHOWN_CHARACTERS) return takeFile(new File([whole], "Pasted text"));
    show(whole);
    onSubmit(new Blob([whole]));
  }

  const isEmpty = !file && text.trim() === "";
  const submit = () => isEmpty || onSubmit(file ?? new Blob([text]));
  const onKeyDown = (event: KeyboardEvent) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit();
  const dragging = useDroppedFile(takeFile);

  return (
    <div className="flex flex-col gap-2">
      <Textarea
        aria-label="Log, mail, comment or build URL"
        placeholder={dragging ? "Let go to diagnose it" : "Paste here, or drop a file anywhere"}
        autoFocus
        spellCheck={false}
        wrap="off"
        rows={compact ? 4 : 16}
        value={text}
        onChange={(event) => show(event.target.value)}
        onPaste={onPaste}
        onKeyDown={onKeyDown}
        className={clsx("py-2 font-mono text-xs", dragging && "border-dashed border-accent bg-accent-soft")}
      />
      <div className="flex flex-wrap items-center gap-2">
        <Button variant="primary" disabled={isEmpty} onClick={submit}>
          Diagnose
        </Button>
        <Button icon={FileUp} onClick={() => picker.current?.click()}>
          Choose a file
        </Button>
        <input
          ref={picker}
          type="file"
          hidden
          onChange={({ target }) => {
            takeFile(target.files?.[0]);
            target.value = "";
          }}
        />
        {!isEmpty && (
          <Button
            variant="ghost"
            onClick={() => {
              show("");
              onClear();
            }}
          >
            Clear
          </Button>
        )}
        {file && (
          <span className="flex min-w-0 items-center gap-1 wrap-anywhere text-muted">
            <FileText aria-hidden className="size-3.5 shrink-0" />
            {file.name}, {formatCount(Math.ceil(file.size / 1024))} KiB
          </span>
        )}
      </div>
    </div>
  );
}
