"use client";

import { useState } from "react";
import { useAccount } from "@/components/account/use-account";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, Input, Select } from "@/components/ui/inputs";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { ErrorNotice, Query } from "@/components/ui/states";
import { Table } from "@/components/ui/table";
import { TimeAgo } from "@/components/ui/time-ago";
import { createToken, listTokens, revokeToken } from "@/lib/api/account";
import type { OutputOf } from "@/lib/api/client";
import { includesRole, ROLES, type Role } from "@/lib/api/endpoint";
import { useApi, useApiMutation } from "@/lib/api/hooks";

function TokenTable({ tokens }: { tokens: OutputOf<typeof listTokens>["items"] }) {
  const revoke = useApiMutation(revokeToken);
  if (tokens.length === 0) return <p className="text-muted">No tokens yet.</p>;
  return (
    <>
      <Table label="API tokens">
        <thead>
          <tr>
            {["Name", "Owner", "Role", "Last used", "Expires", "Action"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tokens.map(({ id, name, owner, role, usedAt, expiresAt }) => (
            <tr key={id}>
              <td className="wrap-anywhere">{name}</td>
              <td>{owner}</td>
              <td>{role}</td>
              <td>{usedAt ? <TimeAgo time={usedAt} /> : "never"}</td>
              <td>{expiresAt ? <TimeAgo time={expiresAt} /> : "never"}</td>
              <td>
                <Button size="sm" variant="danger" aria-label={`Revoke ${name}`} onClick={() => revoke.mutate({ id })}>
                  Revoke
                </Button>
              </td>
            </tr>
          ))}
        </tbody>
      </Table>
      <ErrorNotice error={revoke.error} />
    </>
  );
}

function NewTokenForm({ highestRole }: { highestRole: Role }) {
  const create = useApiMutation(createToken);
  const [name, setName] = useState("");
  const [role, setRole] = useState<Role>("reader");
  return (
    <>
      <form
        className="flex flex-wrap items-end gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate({ name, role }, { onSuccess: () => setName("") });
        }}
      >
        <Field label="Token name">
          <Input
            required
            maxLength={100}
            placeholder="nightly uploads"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
        <Field label="Role">
          <Select value={role} onChange={(event) => setRole(event.target.value as Role)}>
            {ROLES.filter((each) => includesRole(highestRole, each)).map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        </Field>
        <Button type="submit" busy={create.isPending}>
          Make a token
        </Button>
      </form>
      <ErrorNotice error={create.error} />
      {create.data && (
        <>
          <Notice tone="good">Copy it now. It is not shown again.</Notice>
          <CodeBlock label="the token" text={`export BOTSHERIFF_TOKEN=${create.data.token}`} />
        </>
      )}
    </>
  );
}

/** Only for someone who is signed in; the one-person mode needs no tokens. */
export function TokensSection() {
  const account = useAccount();
  const tokens = useApi(listTokens, account?.signedIn ? {} : null);
  if (!account?.signedIn) return null;
  return (
    <Section
      id="tokens"
      title="API tokens"
      hint="For the CLI, uploads and Prometheus. Uploading needs the triager role."
    >
      <Query query={tokens} what="the tokens">
        {({ items }) => <TokenTable tokens={items} />}
      </Query>
      <NewTokenForm highestRole={account.role} />
    </Section>
  );
}
