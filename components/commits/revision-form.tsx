import { fieldsOf } from "@/components/sources/form-fields";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/inputs";

interface RevisionFormProps {
  label: string;
  action: string;
  initial?: string;
  /** Gets "" for an empty field. */
  onSubmit: (revision: string) => unknown;
}

export function RevisionForm({ label, action, initial, onSubmit }: RevisionFormProps) {
  return (
    <form
      className="flex w-md max-w-full gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(fieldsOf(event.currentTarget)("revision") ?? "");
      }}
    >
      <Input
        key={initial}
        name="revision"
        aria-label={label}
        placeholder="Hash, #PR, rNNN, DNNN or URL"
        defaultValue={initial}
        maxLength={500}
        spellCheck={false}
        autoCapitalize="off"
        data-page-search
        className="min-w-0 flex-1 font-mono text-xs"
      />
      <Button type="submit" variant="primary">
        {action}
      </Button>
    </form>
  );
}
