"use client";

import { useIsAdmin } from "@/components/account/use-account";
import { fieldsOf } from "@/components/sources/form-fields";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/inputs";
import { Section } from "@/components/ui/section";
import { ErrorNotice } from "@/components/ui/states";
import { allowForcing, forbidForcing, getForcing } from "@/lib/api/bisections";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { listSources, type Source } from "@/lib/api/sources";
import { counted } from "@/lib/triage/figures";
import { AdminButton } from "./admin-button";
import { FormDialog } from "./form-dialog";
import { SettingRow } from "./setting-row";

const USUAL_BUDGET = 10;

interface AllowDialogProps {
  source: Source;
  forcing?: { budget: number; scheduler?: string } | null;
  onClose: () => void;
}

function AllowDialog({ source, forcing, onClose }: AllowDialogProps) {
  return (
    <FormDialog
      title={`Force builds on ${source.name}`}
      description={
        <>
          The server signs in to the master with <span className="code">BOTSHERIFF_FORCE_USER</span> and{" "}
          <span className="code">BOTSHERIFF_FORCE_PASSWORD</span> from its environment.
        </>
      }
      mutation={useApiMutation(allowForcing)}
      inputOf={(form) => {
        const field = fieldsOf(form);
        return { id: source.id, budget: Number(field("budget")), scheduler: field("scheduler") };
      }}
      onClose={onClose}
    >
      <Field label="Most builds for one bisection">
        <Input name="budget" type="number" required min={1} defaultValue={forcing?.budget ?? USUAL_BUDGET} />
      </Field>
      <Field label="Force scheduler">
        <Input name="scheduler" defaultValue={forcing?.scheduler} placeholder="The first that offers the builder" />
      </Field>
    </FormDialog>
  );
}

function ForcingRow({ source }: { source: Source }) {
  const { data, error } = useApi(getForcing, { id: source.id });
  const forcing = data?.forcing;
  const forbid = useApiMutation(forbidForcing);
  const isAdmin = useIsAdmin();
  return (
    <SettingRow
      title={
        <>
          {source.name}
          {forcing === null && <Badge>off</Badge>}
          {forcing && <Badge tone="good">up to {counted(forcing.budget, "build")} a bisection</Badge>}
        </>
      }
      actions={
        <>
          <AdminButton opens={(close) => <AllowDialog source={source} forcing={forcing} onClose={close} />}>
            {forcing ? "Edit" : "Allow"}
          </AdminButton>
          {forcing && (
            <Button
              size="sm"
              disabled={!isAdmin}
              busy={forbid.isPending}
              onClick={() => forbid.mutate({ id: source.id })}
            >
              Turn off
            </Button>
          )}
        </>
      }
    >
      <ErrorNotice error={forbid.error ?? error} />
    </SettingRow>
  );
}

export function ForcingSection() {
  const masters = useApi(listSources, {}).data?.items.filter(({ kind }) => kind === "buildbot");
  return (
    <Section
      id="forcing"
      title="Forced builds"
      hint="A bisection can run its probes on the master's own workers."
      flush
    >
      {masters?.length === 0 && <p className="p-3 text-muted">This needs a Buildbot source.</p>}
      <ul className="divide-y">
        {masters?.map((source) => (
          <ForcingRow key={source.id} source={source} />
        ))}
      </ul>
    </Section>
  );
}
