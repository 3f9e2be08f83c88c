import { useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { DownloadButton } from "@/components/ui/download-button";
import { shortRevision } from "@/components/ui/format";
import { Select } from "@/components/ui/inputs";
import { Query } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { revertCommands } from "@/lib/act/revert/texts";
import { FILING_KINDS, getRevertPlan, type FilingKind, type FilingRequest, type RevertPlan } from "@/lib/api/filings";
import { useApiOnce } from "@/lib/api/hooks";
import type { Incident } from "@/lib/api/incidents";
import { counted } from "@/lib/triage/figures";
import { DraftEditor, useDraft } from "./draft";
import { Patch } from "./patch";
import { Cautions, Preview } from "./preview";
import { RevertSet } from "./revert-set";

const FILE_AS: Record<FilingKind, string> = {
  comment: "A comment to the author",
  issue: "An issue",
  pull: "A draft revert pull request",
};

interface StepsProps {
  incident: Incident;
  plan: RevertPlan;
  onClose: () => void;
}

function Steps({ incident, plan, onClose }: StepsProps) {
  const message = useDraft(incident.id, plan, "message");
  const notice = useDraft(incident.id, plan, "notice");
  const patch = plan.trial.outcome === "clean" ? plan.trial.patch : null;
  const [kind, setKind] = useState<FilingKind>(
    incident.nextStep === "revert-now" && plan.trial.outcome === "clean" ? "pull" : "comment",
  );
  const [tab, setTab] = useState(incident.nextStep === "ask-author" ? "notice" : "message");
  const [request, setRequest] = useState<FilingRequest | null>(null);
  if (request) return <Preview request={request} onBack={() => setRequest(null)} onFiled={onClose} />;

  const tabs = [
    { value: "message", title: "Commit message" },
    { value: "notice", title: "Notice" },
    { value: "commands", title: "Git commands" },
    ...(patch === null ? [] : [{ value: "patch", title: "Patch" }]),
  ];
  const preview = () =>
    setRequest({ id: incident.id, commit: plan.culprit.sha, kind, message: message.text, notice: notice.text });
  return (
    <>
      <Cautions cautions={plan.cautions} />
      <RevertSet plan={plan} />
      <Tabs
        label="Texts of the revert"
        tabs={tabs}
        value={tab}
        onChange={setTab}
        actions={tab === "patch" && patch && <DownloadButton file="revert.patch" text={patch} />}
      >
        {tab === "message" && <DraftEditor label="Commit message" draft={message} />}
        {tab === "notice" && <DraftEditor label="Notice to the author" draft={notice} />}
        {tab === "commands" && (
          <CodeBlock
            caption="In a checkout of the branch"
            label="the git commands"
            text={revertCommands(
              plan.commits.map(({ commit }) => commit.sha),
              message.text,
            )}
          />
        )}
        {tab === "patch" && patch && <Patch patch={patch} />}
      </Tabs>
      <DialogActions>
        <label className="flex min-w-0 items-center gap-2">
          <span className="shrink-0">File on GitHub as</span>
          <Select
            className="min-w-0"
            value={kind}
            onChange={({ target }) => setKind(FILING_KINDS[target.selectedIndex] ?? kind)}
          >
            {FILING_KINDS.map((value) => (
              <option key={value} value={value}>
                {FILE_AS[value]}
              </option>
            ))}
          </Select>
        </label>
        <Button variant="primary" onClick={preview}>
          Preview
        </Button>
      </DialogActions>
    </>
  );
}

export function RevertDialog({ incident, sha, onClose }: { incident: Incident; sha: string; onClose: () => void }) {
  const query = useApiOnce(getRevertPlan, { id: incident.id, commit: sha });
  const followUps = (query.data?.commits.length ?? 1) - 1;
  return (
    <Dialog
      wide
      title={`Revert ${shortRevision(sha)}${followUps > 0 ? ` and ${counted(followUps, "later commit")}` : ""}`}
      description="Nothing is sent until you have seen a preview and confirmed it."
      onClose={onClose}
    >
      <Query query={query} what="the revert, tried on the branch's tip">
        {(plan) => <Steps incident={incident} plan={plan} onClose={onClose} />}
      </Query>
    </Dialog>
  );
}
