"use client";

import type { FormEvent } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/inputs";
import { Notice } from "@/components/ui/notice";
import { ErrorNotice } from "@/components/ui/states";
import { useApiMutation } from "@/lib/api/hooks";
import { addSource, checkSource } from "@/lib/api/sources";
import { counted } from "@/lib/triage/figures";
import { fieldsOf } from "./form-fields";
import { optionsIn, SourceOptionFields } from "./source-option-fields";

function sourceIn(form: HTMLFormElement) {
  const field = fieldsOf(form);
  return {
    kind: field("kind") === "jenkins" ? ("jenkins" as const) : ("buildbot" as const),
    url: field("url") ?? "",
    repository: field("repository") ?? "",
    branch: field("branch"),
    ...optionsIn(form),
  };
}

const CODE = { spellCheck: false, autoCapitalize: "off", className: "font-mono text-xs" };

export function AddSourceForm({ onAdded }: { onAdded?: () => void }) {
  const add = useApiMutation(addSource);
  const check = useApiMutation(checkSource);

  function forgetAnswers() {
    add.reset();
    check.reset();
  }

  function onSubmit(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    forgetAnswers();
    add.mutate(sourceIn(event.currentTarget), { onSuccess: onAdded });
  }

  function onCheck(form: HTMLFormElement | null) {
    if (!form?.reportValidity()) return;
    forgetAnswers();
    check.mutate(sourceIn(form));
  }

  return (
    <form onSubmit={onSubmit} onChange={() => check.reset()} className="flex flex-col gap-3">
      <div className="grid gap-3 sm:grid-cols-[8rem_minmax(0,1fr)]">
        <Field label="Kind">
          <Select name="kind">
            <option value="buildbot">Buildbot</option>
            <option value="jenkins">Jenkins</option>
          </Select>
        </Field>
        <Field label="URL" hint="The address of any of its pages.">
          <Input name="url" required inputMode="url" placeholder="https://buildbot.example.org" {...CODE} />
        </Field>
      </div>
      <Field
        label="Git repository"
        hint="A URL to mirror, or the path of a checkout on the server, which is only read."
      >
        <Input name="repository" required placeholder="https://github.com/example/project.git" {...CODE} />
      </Field>
      {/* Unlike Disclosure, this keeps its fields in the form while it is folded. */}
      <details>
        <summary className="caption w-fit py-1 hover:text-ink">More options</summary>
        <div className="grid gap-3 pt-2 sm:grid-cols-2">
          <Field label="Branch">
            <Input name="branch" placeholder="The repository's default" />
          </Field>
          <SourceOptionFields />
        </div>
      </details>
      <ErrorNotice error={add.error ?? check.error} />
      {check.data && (
        <Notice tone="good">
          {check.data.url} answers, with {counted(check.data.builders, "builder")}. The repository has the branch{" "}
          {check.data.branch}.
        </Notice>
      )}
      <div className="flex flex-wrap gap-2">
        <Button type="submit" variant="primary" busy={add.isPending}>
          {add.isPending ? "Checking…" : "Check and watch"}
        </Button>
        <Button busy={check.isPending} onClick={({ currentTarget }) => onCheck(currentTarget.form)}>
          Only check
        </Button>
      </div>
    </form>
  );
}
