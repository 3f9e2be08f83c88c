"use client";

import { useState, type FormEvent } from "react";
import { useIsAdmin } from "@/components/account/use-account";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/inputs";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { ErrorNotice, Query } from "@/components/ui/states";
import { TimeAgo } from "@/components/ui/time-ago";
import { urlOf } from "@/lib/api/client";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import {
  addWebhook,
  getFeed,
  listWebhooks,
  removeWebhook,
  setWebhookUrl,
  testWebhook,
  type Webhook,
  type WebhookFormat,
} from "@/lib/api/notifications";

const FORMAT_NAMES: Record<WebhookFormat, string> = { json: "Plain JSON", slack: "Slack", discord: "Discord" };
const EMPTY = { url: "", format: "json" as WebhookFormat, author: "", bot: "" };

function MissingUrl({ id }: { id: number }) {
  const save = useApiMutation(setWebhookUrl);
  const [url, setUrl] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    save.mutate({ id, url });
  };
  return (
    <form className="flex flex-wrap items-end gap-2" onSubmit={submit}>
      <Field label="Its URL was left out of the export. Enter it again">
        <Input type="url" required value={url} onChange={(event) => setUrl(event.target.value)} />
      </Field>
      <Button type="submit" busy={save.isPending}>
        Save
      </Button>
      <ErrorNotice error={save.error} />
    </form>
  );
}

function WebhookRow({ webhook }: { webhook: Webhook }) {
  const { id, name, format, author, bot, sentAt, error, hasUrl } = webhook;
  const test = useApiMutation(testWebhook);
  const remove = useApiMutation(removeWebhook);
  return (
    <li className="flex flex-col gap-2 border-b pb-3">
      <div className="flex flex-wrap items-center gap-2">
        <span className="font-medium wrap-anywhere">{name}</span>
        <Badge>{FORMAT_NAMES[format]}</Badge>
        {author && <Badge>author: {author}</Badge>}
        {bot && <Badge>bot: {bot}</Badge>}
        <span className="text-muted">
          {sentAt ? (
            <>
              last sent <TimeAgo time={sentAt} />
            </>
          ) : (
            "no incident sent yet"
          )}
        </span>
        <span className="ml-auto flex gap-1.5">
          <Button size="sm" busy={test.isPending} disabled={!hasUrl} onClick={() => test.mutate({ id })}>
            Send a test
          </Button>
          <Button size="sm" variant="danger" busy={remove.isPending} onClick={() => remove.mutate({ id })}>
            Remove
          </Button>
        </span>
      </div>
      {!hasUrl && <MissingUrl id={id} />}
      {error && <Notice tone="warn">{error} It will be tried again.</Notice>}
      {test.isSuccess && <Notice tone="good">The test was delivered.</Notice>}
      <ErrorNotice error={test.error ?? remove.error} />
    </li>
  );
}

function NewWebhookForm() {
  const add = useApiMutation(addWebhook);
  const [form, setForm] = useState(EMPTY);
  const bind = (name: keyof typeof EMPTY) => ({
    value: form[name],
    onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [name]: target.value }),
  });
  const submit = (event: FormEvent) => {
    event.preventDefault();
    const audience = { author: form.author.trim() || undefined, bot: form.bot.trim() || undefined };
    add.mutate({ ...form, ...audience }, { onSuccess: () => setForm(EMPTY) });
  };
  return (
    <>
      <form className="grid items-end gap-2 md:grid-cols-[2fr_auto_1fr_1fr_auto]" onSubmit={submit}>
        <Field label="Webhook URL">
          <Input type="url" required autoComplete="off" {...bind("url")} />
        </Field>
        <Field label="Format">
          <Select {...bind("format")}>
            {Object.entries(FORMAT_NAMES).map(([format, name]) => (
              <option key={format} value={format}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Only this author">
          <Input placeholder="anyone" {...bind("author")} />
        </Field>
        <Field label="Only this bot">
          <Input placeholder="any bot" {...bind("bot")} />
        </Field>
        <Button type="submit" busy={add.isPending}>
          Add webhook
        </Button>
      </form>
      <ErrorNotice error={add.error} />
    </>
  );
}

export function WebhooksSection() {
  const isAdmin = useIsAdmin();
  const webhooks = useApi(listWebhooks, isAdmin ? {} : null);
  return (
    <Section
      id="notifications"
      title="Notifications"
      hint="Once when a regression opens and once when it ends; never for flakes."
    >
      {isAdmin ? (
        <>
          <Query query={webhooks} what="the webhooks">
            {({ items }) =>
              items.length > 0 && (
                <ul className="flex flex-col gap-3">
                  {items.map((webhook) => (
                    <WebhookRow key={webhook.id} webhook={webhook} />
                  ))}
                </ul>
              )
            }
          </Query>
          <NewWebhookForm />
        </>
      ) : (
        <p className="text-muted">An admin can add webhooks.</p>
      )}
      <p className="text-muted">
        The same news is in the{" "}
        <a className="text-accent underline" href={urlOf(getFeed, {})}>
          Atom feed
        </a>
        . Add <code className="code">?author=NAME</code> or <code className="code">?bot=NAME</code> to narrow it.
      </p>
    </Section>
  );
}
