"use client";

import { useState, type FormEvent } from "react";
import { useIsAdmin } from "@/components/account/use-account";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/inputs";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { ErrorNotice, Query } from "@/components/ui/states";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { getRetention, setRetention, type Retention } from "@/lib/api/retention";
import { formatCount } from "@/lib/triage/figures";

const LABELS: Record<keyof Retention, string> = { logDays: "Days to keep logs", buildDays: "Days to keep builds" };

function RetentionForm({ stored }: { stored: Retention }) {
  const isAdmin = useIsAdmin();
  const save = useApiMutation(setRetention);
  const [form, setForm] = useState(stored);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate(form);
  };
  return (
    <>
      <form className="flex flex-wrap items-end gap-2" onSubmit={submit}>
        {(["logDays", "buildDays"] as const).map((name) => (
          <Field key={name} label={LABELS[name]}>
            <Input
              type="number"
              min={1}
              placeholder="for ever"
              className="w-36"
              disabled={!isAdmin}
              value={form[name] ?? ""}
              onChange={({ target }) => setForm({ ...form, [name]: target.value ? Number(target.value) : null })}
            />
          </Field>
        ))}
        {isAdmin && (
          <Button type="submit" busy={save.isPending}>
            Save retention
          </Button>
        )}
      </form>
      {save.isSuccess && <Notice tone="good">Saved. Anything older is deleted from five minutes on.</Notice>}
      <ErrorNotice error={save.error} />
    </>
  );
}

export function RetentionSection() {
  const retention = useApi(getRetention, {}, { live: false });
  return (
    <Section
      id="retention"
      title="Retention"
      hint="Incidents, decisions and the evidence that they cite are always kept."
    >
      <Query query={retention} what="the retention">
        {({ databaseBytes, ...stored }) => (
          <>
            <RetentionForm stored={stored} />
            <p className="text-muted">The database takes {formatCount(Math.ceil(databaseBytes / 1e6))} MB.</p>
          </>
        )}
      </Query>
    </Section>
  );
}
