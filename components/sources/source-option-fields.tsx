import { Checkbox, Field, Input } from "@/components/ui/inputs";
import { sourceOptionsSchema, type Source } from "@/lib/api/sources";
import { fieldsOf } from "./form-fields";

const NUMBERS = [
  { name: "backfillDays", label: "Days of history to read" },
  { name: "pollSeconds", label: "Seconds between polls" },
  { name: "timeoutSeconds", label: "Seconds to wait for an answer" },
] as const;

export function optionsIn(form: HTMLFormElement) {
  const field = fieldsOf(form);
  const number = (name: string) => (field(name) === undefined ? undefined : Number(field(name)));
  return {
    name: field("name"),
    staging: field("staging") !== undefined,
    credentialsVariable: field("credentialsVariable"),
    backfillDays: number("backfillDays"),
    pollSeconds: number("pollSeconds"),
    timeoutSeconds: number("timeoutSeconds"),
  };
}

/** What can be set when a source is added, and changed later. */
export function SourceOptionFields({ source }: { source?: Source }) {
  const options = source?.options ?? sourceOptionsSchema.parse({});
  return (
    <>
      <Field label="Name">
        <Input name="name" defaultValue={source?.name} placeholder="From the URL" />
      </Field>
      {source?.kind !== "upload" && (
        <>
          {NUMBERS.map(({ name, label }) => (
            <Field key={name} label={label}>
              <Input name={name} type="number" step="any" defaultValue={options[name]} />
            </Field>
          ))}
          <Field label="Credentials variable" hint="The server's environment variable that holds user:password.">
            <Input
              name="credentialsVariable"
              defaultValue={options.credentialsVariable}
              placeholder="BOTSHERIFF_SOURCE_…"
            />
          </Field>
        </>
      )}
      <div className="col-span-full">
        <Checkbox
          name="staging"
          defaultChecked={source?.staging}
          label="Staging: its bots alone never justify a revert"
        />
      </div>
    </>
  );
}
