"use client";

import { Plus } from "lucide-react";
import { KIND_NAMES, KindBadge } from "@/components/evidence/kind";
import { fieldsOf } from "@/components/sources/form-fields";
import { Field, Input, Select } from "@/components/ui/inputs";
import { Section } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { getPatterns, setPatterns } from "@/lib/api/patterns";
import { failureKindSchema } from "@/lib/parse/failure";
import type { ProjectPattern } from "@/lib/parse/patterns-schema";
import { AdminButton } from "./admin-button";
import { FormDialog } from "./form-dialog";
import { SettingRow } from "./setting-row";

const REPARSED = "Stored logs are then parsed again, which notifies nobody.";

interface DialogProps {
  patterns: ProjectPattern[];
  /** Past the end for a new one. */
  index: number;
  onClose: () => void;
}

function EditDialog({ patterns, index, onClose }: DialogProps) {
  const pattern = patterns[index];
  function inputOf(form: HTMLFormElement) {
    const field = fieldsOf(form);
    const edited = {
      contains: field("contains") ?? "",
      regex: field("regex"),
      kind: failureKindSchema.parse(field("kind")),
    };
    return { patterns: patterns.toSpliced(index, 1, edited) };
  }
  return (
    <FormDialog
      title={pattern ? "Edit the pattern" : "Add a pattern"}
      description={REPARSED}
      mutation={useApiMutation(setPatterns)}
      inputOf={inputOf}
      onClose={onClose}
    >
      <Field label="The line contains" hint="Plain text.">
        <Input
          name="contains"
          required
          defaultValue={pattern?.contains}
          placeholder="SELFTEST FAILED"
          className="font-mono text-xs"
        />
      </Field>
      <Field
        label="And matches (optional)"
        hint="A regular expression. Groups named message, file, line and test fill those fields."
      >
        <Input
          name="regex"
          defaultValue={pattern?.regex}
          placeholder="FAILED: (?<message>.+)"
          className="font-mono text-xs"
        />
      </Field>
      <Field label="Kind">
        <Select name="kind" defaultValue={pattern?.kind ?? "test-failure"}>
          {failureKindSchema.options.map((kind) => (
            <option key={kind} value={kind}>
              {KIND_NAMES[kind]}
            </option>
          ))}
        </Select>
      </Field>
    </FormDialog>
  );
}

function RemoveDialog({ patterns, index, onClose }: DialogProps) {
  return (
    <FormDialog
      title="Remove the pattern?"
      description={REPARSED}
      mutation={useApiMutation(setPatterns)}
      inputOf={() => ({ patterns: patterns.toSpliced(index, 1) })}
      action="Remove"
      danger
      onClose={onClose}
    />
  );
}

function PatternRow({ pattern, ...place }: Omit<DialogProps, "onClose"> & { pattern: ProjectPattern }) {
  return (
    <SettingRow
      title={
        <>
          <KindBadge kind={pattern.kind} tone="neutral" />
          <span className="code">{pattern.contains}</span>
        </>
      }
      actions={
        <>
          <AdminButton opens={(close) => <EditDialog {...place} onClose={close} />}>Edit</AdminButton>
          <AdminButton opens={(close) => <RemoveDialog {...place} onClose={close} />}>Remove</AdminButton>
        </>
      }
    >
      {pattern.regex && <p className="code text-muted">{pattern.regex}</p>}
    </SettingRow>
  );
}

export function PatternsSection() {
  const query = useApi(getPatterns, {});
  const patterns = query.data?.patterns;
  const add = patterns && (
    <AdminButton
      icon={Plus}
      opens={(close) => <EditDialog patterns={patterns} index={patterns.length} onClose={close} />}
    >
      Add a pattern
    </AdminButton>
  );
  return (
    <Section id="patterns" title="Log patterns" actions={add} flush>
      <Query query={query} what="the patterns">
        {({ patterns }) =>
          patterns.length === 0 ? (
            <p className="p-3 text-muted">None. Add one where your project&apos;s own errors show as unrecognised.</p>
          ) : (
            <ul className="divide-y">
              {patterns.map((pattern, index) => (
                <PatternRow key={`${index} ${pattern.contains}`} pattern={pattern} patterns={patterns} index={index} />
              ))}
            </ul>
          )
        }
      </Query>
    </Section>
  );
}
