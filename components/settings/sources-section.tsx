"use client";

import { Plus, RefreshCw } from "lucide-react";
import { botsWith } from "@/components/bots/filters";
import { AddSourceForm } from "@/components/sources/add-source-form";
import { Presets } from "@/components/sources/presets";
import { optionsIn, SourceOptionFields } from "@/components/sources/source-option-fields";
import { SourceProgress } from "@/components/sources/sync-progress";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Fact, Facts } from "@/components/ui/facts";
import { ExternalLink, Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Empty, ErrorNotice, Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { listSources, removeSource, syncSource, updateSource, type Source } from "@/lib/api/sources";
import { counted } from "@/lib/triage/figures";
import { AdminButton } from "./admin-button";
import { FormDialog } from "./form-dialog";
import { SettingRow } from "./setting-row";

const HEALTH = {
  ok: { tone: "good", word: "up to date" },
  syncing: { tone: "accent", word: "syncing" },
  stale: { tone: "warn", word: "stale" },
} as const;

const KINDS = { buildbot: "Buildbot", jenkins: "Jenkins", upload: "Uploads" };

interface DialogProps {
  source: Source;
  onClose: () => void;
}

function EditDialog({ source, onClose }: DialogProps) {
  return (
    <FormDialog
      title={`Edit ${source.name}`}
      description={source.url ?? "Builds arrive by upload."}
      mutation={useApiMutation(updateSource)}
      inputOf={(form) => {
        const options = optionsIn(form);
        return { id: source.id, ...options, credentialsVariable: options.credentialsVariable ?? null };
      }}
      onClose={onClose}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <SourceOptionFields source={source} />
      </div>
    </FormDialog>
  );
}

function RemoveDialog({ source, onClose }: DialogProps) {
  return (
    <FormDialog
      title={`Remove ${source.name}?`}
      description={`Its ${counted(source.builders, "bot")} will be deleted here, with their builds and logs. This cannot be undone.`}
      mutation={useApiMutation(removeSource)}
      inputOf={() => ({ id: source.id })}
      action="Remove"
      danger
      onClose={onClose}
    />
  );
}

function SourceRow({ source }: { source: Source }) {
  const { id, name, kind, url, health, staleReason, syncedAt, nextSyncAt, progress } = source;
  const sync = useApiMutation(syncSource);
  const isPolled = kind !== "upload";
  return (
    <SettingRow
      title={
        <>
          {name}
          {isPolled && <Badge tone={HEALTH[health].tone}>{HEALTH[health].word}</Badge>}
          {source.staging && <Badge>staging</Badge>}
        </>
      }
      actions={
        <>
          {isPolled && (
            <ActionButton size="sm" icon={RefreshCw} busy={sync.isPending} onClick={() => sync.mutate({ id })}>
              Sync now
            </ActionButton>
          )}
          <AdminButton opens={(close) => <EditDialog source={source} onClose={close} />}>Edit</AdminButton>
          <AdminButton opens={(close) => <RemoveDialog source={source} onClose={close} />}>Remove</AdminButton>
        </>
      }
    >
      {staleReason && <Notice tone="warn">{staleReason}</Notice>}
      <ErrorNotice error={sync.error} />
      <Facts>
        <Fact label={KINDS[kind]}>
          {url ? <ExternalLink href={url}>{url}</ExternalLink> : <span className="code">botsheriff upload</span>}
        </Fact>
        <Fact label="Watching">
          <Link href={botsWith({ source: name })}>{counted(source.builders, "bot")}</Link> on {source.branch}
        </Fact>
        <Fact label="Progress">{health === "syncing" && <SourceProgress source={source} />}</Fact>
        <Fact label="Last sync">{isPolled && (syncedAt ? <TimeAgo time={syncedAt} /> : "none has succeeded yet")}</Fact>
        <Fact label="Next try">{health === "stale" && nextSyncAt && <TimeAgo time={nextSyncAt} />}</Fact>
        <Fact label="Retrying">{progress.retrying > 0 && `the logs of ${counted(progress.retrying, "build")}`}</Fact>
      </Facts>
    </SettingRow>
  );
}

function AddDialog({ onClose }: Pick<DialogProps, "onClose">) {
  return (
    <Dialog title="Add a source" description="Its address and repository are checked first." onClose={onClose}>
      <AddSourceForm onAdded={onClose} />
      <Disclosure title="Or one of LLVM's">
        <Presets onAdded={onClose} />
      </Disclosure>
    </Dialog>
  );
}

export function SourcesSection() {
  const add = (
    <AdminButton icon={Plus} opens={(close) => <AddDialog onClose={close} />}>
      Add a source
    </AdminButton>
  );
  return (
    <Section id="sources" title="Sources" actions={add} flush>
      <Query query={useApi(listSources, {})} what="the sources">
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="Nothing is being watched">
              Add a Buildbot master or a Jenkins server, or send results with{" "}
              <span className="code">botsheriff upload</span>.
            </Empty>
          ) : (
            <ul className="divide-y">
              {items.map((source) => (
                <SourceRow key={source.id} source={source} />
              ))}
            </ul>
          )
        }
      </Query>
    </Section>
  );
}
