import { useState } from "react";
import { Field, Input, Select } from "@/components/ui/inputs";
import { DecisionDialog, type DialogProps } from "./decision-dialog";

const SNOOZE_HOURS = { "1 hour": 1, "4 hours": 4, "1 day": 24, "3 days": 72, "1 week": 168, "30 days": 720 };

export function AssignDialog(props: DialogProps) {
  const [owner, setOwner] = useState("");
  return (
    <DecisionDialog
      {...props}
      title="Assign this incident"
      description="Others will see who is on it. The owner is not notified."
      verb="Assign"
      decision={owner.trim() ? () => ({ kind: "claim", owner }) : null}
    >
      <Field label="Owner">
        <Input value={owner} maxLength={100} onChange={({ target }) => setOwner(target.value)} />
      </Field>
    </DecisionDialog>
  );
}

export function SnoozeDialog(props: DialogProps) {
  const [hours, setHours] = useState(24);
  return (
    <DecisionDialog
      {...props}
      title="Snooze this incident"
      description="Until then it stands last in the list."
      verb="Snooze"
      decision={() => ({ kind: "snooze", until: new Date(Date.now() + hours * 3_600_000).toISOString() })}
    >
      <Field label="For">
        <Select value={hours} onChange={({ target }) => setHours(Number(target.value))}>
          {Object.entries(SNOOZE_HOURS).map(([label, value]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
    </DecisionDialog>
  );
}

export function BugDialog(props: DialogProps) {
  const [url, setUrl] = useState(props.incident.bugUrl ?? "");
  return (
    <DecisionDialog
      {...props}
      title="Link a bug"
      description="The report that tracks this incident, in any tracker."
      verb="Link"
      decision={url.trim() ? () => ({ kind: "link-bug", url: url.trim() }) : null}
    >
      <Field label="Address">
        <Input type="url" placeholder="https://" value={url} onChange={({ target }) => setUrl(target.value)} />
      </Field>
    </DecisionDialog>
  );
}
