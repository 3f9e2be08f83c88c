import { BellOff, Bug, ChevronDown, Merge, Split, UserCheck, UserPlus, UserX, Waves } from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import type { Incident } from "@/lib/api/incidents";
import { useDecisions } from "./decisions";

const DIALOGS = {
  assign: dynamic(() => import("./field-dialogs").then((module) => module.AssignDialog), { ssr: false }),
  snooze: dynamic(() => import("./field-dialogs").then((module) => module.SnoozeDialog), { ssr: false }),
  bug: dynamic(() => import("./field-dialogs").then((module) => module.BugDialog), { ssr: false }),
  merge: dynamic(() => import("./merge-dialog").then((module) => module.MergeDialog), { ssr: false }),
  split: dynamic(() => import("./split-dialog").then((module) => module.SplitDialog), { ssr: false }),
};

export function Actions({ incident }: { incident: Incident }) {
  const { decide, undo, busy } = useDecisions();
  const [dialog, setDialog] = useState<keyof typeof DIALOGS | null>(null);
  const OpenDialog = dialog && DIALOGS[dialog];
  const claim = incident.decisions.findLast(({ kind, undone }) => kind === "claim" && !undone);
  const canSplit = Math.max(incident.signatureCount, incident.testCount, incident.builderCount) > 1;
  return (
    <div className="flex max-w-96 items-center gap-1.5 sm:col-start-2 sm:row-start-1">
      {incident.owner ? (
        <Badge tone="accent" icon={UserCheck} className="shrink wrap-anywhere">
          Claimed by {incident.owner}
        </Badge>
      ) : (
        <ActionButton size="sm" icon={UserCheck} busy={busy} onClick={() => decide({ kind: "claim" })}>
          Claim
        </ActionButton>
      )}
      <Menu
        trigger={
          <ActionButton size="sm" icon={ChevronDown}>
            Triage
          </ActionButton>
        }
      >
        <MenuItem icon={UserPlus} onSelect={() => setDialog("assign")}>
          Assign…
        </MenuItem>
        {claim && (
          <MenuItem icon={UserX} onSelect={() => undo(claim.id)}>
            Undo the claim
          </MenuItem>
        )}
        <MenuItem icon={BellOff} onSelect={() => setDialog("snooze")}>
          Snooze…
        </MenuItem>
        <MenuItem icon={Bug} onSelect={() => setDialog("bug")}>
          Link a bug…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Waves} disabled={incident.class === "flaky"} onSelect={() => decide({ kind: "mark-flaky" })}>
          Mark as flaky
        </MenuItem>
        <MenuItem icon={Merge} onSelect={() => setDialog("merge")}>
          Merge into another…
        </MenuItem>
        <MenuItem icon={Split} disabled={!canSplit} onSelect={() => setDialog("split")}>
          Split…
        </MenuItem>
      </Menu>
      {OpenDialog && <OpenDialog incident={incident} onClose={() => setDialog(null)} />}
    </div>
  );
}
