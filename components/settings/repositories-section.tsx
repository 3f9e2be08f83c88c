"use client";

import { RefreshCw } from "lucide-react";
import { fieldsOf } from "@/components/sources/form-fields";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { CommitLink } from "@/components/ui/commit-link";
import { Fact, Facts } from "@/components/ui/facts";
import { Field, Input } from "@/components/ui/inputs";
import { ExternalLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { Empty, ErrorNotice, Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { fetchRepository, listRepositories, updateRepository, type RepositoryHealth } from "@/lib/api/repositories";
import { counted } from "@/lib/triage/figures";
import { AdminButton } from "./admin-button";
import { FormDialog } from "./form-dialog";
import { SettingRow } from "./setting-row";

const STATE_TONES = { waiting: "accent", fetching: "accent", ready: "good", failing: "warn", none: "neutral" } as const;
const KINDS = { mirror: "A mirror in the data folder", checkout: "A checkout, which is only read", none: null };

function EditDialog({ repository, onClose }: { repository: RepositoryHealth; onClose: () => void }) {
  const { id, kind, webUrl, github } = repository;
  const location = kind === "none" ? "" : repository.location;
  function inputOf(form: HTMLFormElement) {
    const field = fieldsOf(form);
    // What is shown may lack credentials or follow from another field, so only changes are sent.
    const changed = (name: string, shown: string | null) =>
      (field(name) ?? "") === (shown ?? "") ? undefined : (field(name) ?? null);
    return {
      id,
      location: changed("location", location) ?? undefined,
      webUrl: changed("webUrl", webUrl),
      github: changed("github", github),
    };
  }
  return (
    <FormDialog
      title="Edit the repository"
      description="Ranges, reverts and suspects come from it."
      mutation={useApiMutation(updateRepository)}
      inputOf={inputOf}
      onClose={onClose}
    >
      <Field label="Location" hint="A URL to mirror, or the path of a checkout on the server.">
        <Input name="location" required={kind !== "none"} defaultValue={location} />
      </Field>
      <Field label="Web address" hint="Commits and files link there.">
        <Input name="webUrl" type="url" defaultValue={webUrl ?? ""} placeholder="https://github.com/example/project" />
      </Field>
      <Field label="GitHub repository" hint="Where comments, issues and reverts are filed.">
        <Input name="github" defaultValue={github ?? ""} placeholder="owner/name" />
      </Field>
    </FormDialog>
  );
}

function Branch({ branch }: { branch: RepositoryHealth["branches"][number] }) {
  const { name, tip, commitCount, ordering, missingBuilds } = branch;
  return (
    <p>
      {name}: {counted(commitCount, "commit")}{" "}
      {tip && (
        <>
          up to <CommitLink sha={tip} />
        </>
      )}{" "}
      {ordering === "changes" && <Badge tone="warn">from the master&apos;s change list</Badge>}{" "}
      {missingBuilds > 0 && <Badge>lacks the revision of {counted(missingBuilds, "build")}</Badge>}
    </p>
  );
}

function RepositoryRow({ repository }: { repository: RepositoryHealth }) {
  const { id, location, kind, state, error, progress, fetchedAt, webUrl, github, branches } = repository;
  const fetch = useApiMutation(fetchRepository);
  return (
    <SettingRow
      title={
        <>
          <span className="code">{location}</span>
          <Badge tone={STATE_TONES[state]}>{state === "none" ? "no git" : state}</Badge>
        </>
      }
      actions={
        <>
          {kind !== "none" && (
            <ActionButton size="sm" icon={RefreshCw} busy={fetch.isPending} onClick={() => fetch.mutate({ id })}>
              Fetch now
            </ActionButton>
          )}
          <AdminButton opens={(close) => <EditDialog repository={repository} onClose={close} />}>Edit</AdminButton>
        </>
      }
    >
      {error && <Notice tone="warn">{error}</Notice>}
      <ErrorNotice error={fetch.error} />
      <Facts>
        <Fact label="Kept as">{KINDS[kind]}</Fact>
        <Fact label="Progress">{progress && <span className="code">{progress}</span>}</Fact>
        <Fact label="Last fetch">{fetchedAt && <TimeAgo time={fetchedAt} />}</Fact>
        <Fact label="Branches">
          {branches.length > 0 && branches.map((branch) => <Branch key={branch.id} branch={branch} />)}
        </Fact>
        <Fact label="Browse">
          {webUrl ? (
            <ExternalLink href={webUrl}>{webUrl}</ExternalLink>
          ) : (
            "not set, so commits do not link to their diffs"
          )}
        </Fact>
        <Fact label="Files to">{github}</Fact>
      </Facts>
    </SettingRow>
  );
}

export function RepositoriesSection() {
  return (
    <Section id="repositories" title="Repositories" flush>
      <Query query={useApi(listRepositories, {})} what="the repositories">
        {({ items }) =>
          items.length === 0 ? (
            <Empty title="No repository yet">One is added with each source.</Empty>
          ) : (
            <ul className="divide-y">
              {items.map((repository) => (
                <RepositoryRow key={repository.id} repository={repository} />
              ))}
            </ul>
          )
        }
      </Query>
    </Section>
  );
}
