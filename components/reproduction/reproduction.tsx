"use client";

import { useQueryState } from "nuqs";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { DownloadButton } from "@/components/ui/download-button";
import { Notice } from "@/components/ui/notice";
import { Tabs } from "@/components/ui/tabs";
import type { Reproduction } from "@/lib/api/reproduction";

function formsOf({ script, shell, dockerfile, sanitizerScript }: Reproduction) {
  const forms = [
    shell === "sh"
      ? { value: "script", title: "Script", text: script, file: "repro.sh" }
      : { value: "script", title: "PowerShell", text: script, file: "repro.ps1" },
    { value: "dockerfile", title: "Dockerfile", text: dockerfile, file: "Dockerfile" },
    { value: "zorg", title: "Bot's script", text: sanitizerScript, file: "repro-zorg.sh" },
  ];
  return forms.flatMap(({ text, ...form }) => (text === null ? [] : [{ ...form, text }]));
}

function Steps({ commands, failingCommand }: Reproduction) {
  const steps = [...commands, ...(failingCommand ? [{ title: "Only the failing command", text: failingCommand }] : [])];
  return (
    <ol className="flex flex-col gap-2">
      {steps.map(({ title, text }, index) => (
        <li key={index}>
          <CodeBlock caption={title} label={`“${title}”`} text={text} maxHeight="max-h-32" />
        </li>
      ))}
    </ol>
  );
}

/** One bot's recipe, as a whole script, step by step, or in a container. */
export function ReproductionView({ reproduction }: { reproduction: Reproduction }) {
  const [chosen, setChosen] = useQueryState("form", { defaultValue: "script" });
  const { needs, lacks } = reproduction;
  const forms = formsOf(reproduction);
  const form = chosen === "steps" ? undefined : (forms.find(({ value }) => value === chosen) ?? forms[0]);
  const tabs = forms.toSpliced(1, 0, { value: "steps", title: "Step by step", text: "", file: "" });
  return (
    <Tabs
      label="Form of the reproduction"
      tabs={tabs}
      value={form?.value ?? "steps"}
      onChange={setChosen}
      actions={form && <DownloadButton file={form.file} text={form.text} />}
    >
      {needs.length > 0 && (
        <p className="flex flex-wrap items-baseline gap-1.5">
          <span className="caption">Needs</span>
          {needs.map((need) => (
            <Badge key={need}>{need}</Badge>
          ))}
        </p>
      )}
      {form ? (
        <CodeBlock label={form.file} text={form.text} nowrap maxHeight="max-h-80" />
      ) : (
        <Steps {...reproduction} />
      )}
      {lacks.length > 0 && <Notice tone="warn">{lacks.join(" ")}</Notice>}
    </Tabs>
  );
}
