import { useId } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Textarea } from "@/components/ui/inputs";
import { useStored } from "@/components/ui/use-stored";
import type { RevertPlan } from "@/lib/api/filings";

export interface Draft {
  text: string;
  /** Null while the text is as botsheriff wrote it. */
  edit: string | null;
  setEdit: (text: string | null) => void;
}

/** Edits outlive the dialog and a reload, but not a change of the set: they would name the wrong commits. */
export function useDraft(incidentId: number, plan: RevertPlan, part: "message" | "notice"): Draft {
  const set = plan.commits.map(({ commit }) => commit.sha).join();
  const [edit, setEdit] = useStored("sessionStorage", `botsheriff:${part}:${incidentId}:${set}`);
  return { text: edit ?? plan[part], edit, setEdit };
}

export function DraftEditor({ label, draft }: { label: string; draft: Draft }) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1">
      <div className="flex items-center gap-1">
        <label htmlFor={id} className="mr-auto font-medium">
          {label}
        </label>
        {draft.edit !== null && (
          <Button variant="ghost" size="sm" onClick={() => draft.setEdit(null)}>
            Discard my edits
          </Button>
        )}
        <CopyButton text={draft.text} label={`Copy the ${label.toLowerCase()}`} />
      </div>
      <Textarea
        id={id}
        rows={16}
        spellCheck={false}
        className="font-mono text-xs"
        value={draft.text}
        onChange={({ target }) => draft.setEdit(target.value)}
      />
    </div>
  );
}
