import { ArrowLeft, ArrowUpRight, Send } from "lucide-react";
import { ActionButton } from "@/components/ui/action-button";
import { Button, buttonClass } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { DialogActions } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Fact, Facts } from "@/components/ui/facts";
import { ExternalLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { ErrorNotice, Query } from "@/components/ui/states";
import { createFiling, previewFiling, type FilingPreview, type FilingRequest } from "@/lib/api/filings";
import { useApiMutation, useApiOnce } from "@/lib/api/hooks";
import { Patch } from "./patch";

export function Cautions({ cautions }: { cautions: string[] }) {
  if (cautions.length === 0) return null;
  return (
    <Notice tone="warn">
      {cautions.map((caution) => (
        <p key={caution}>
          <Prose text={caution} />
        </p>
      ))}
    </Notice>
  );
}

function WhatIsSent({ destination, title, body, message, patch, cautions, obstacles }: FilingPreview) {
  return (
    <>
      <Facts>
        <Fact label="Where">{destination}</Fact>
        <Fact label="Title">{title}</Fact>
      </Facts>
      <CodeBlock caption="Text, as Markdown" label="the text" text={body} maxHeight="max-h-72" />
      <div className="empty:hidden">
        {message !== null && (
          <Disclosure title="Commit message">
            <CodeBlock label="the commit message" text={message} />
          </Disclosure>
        )}
        {patch !== null && (
          <Disclosure title="Patch">
            <Patch patch={patch} />
          </Disclosure>
        )}
      </div>
      <Cautions cautions={[...obstacles, ...cautions]} />
    </>
  );
}

interface PreviewProps {
  request: FilingRequest;
  onBack: () => void;
  onFiled: () => void;
}

export function Preview({ request, onBack, onFiled }: PreviewProps) {
  const query = useApiOnce(previewFiling, request);
  const filing = useApiMutation(createFiling);
  const { confirmation, link } = query.data ?? {};
  return (
    <>
      <Query query={query} what="the preview">
        {(preview) => <WhatIsSent {...preview} />}
      </Query>
      <ErrorNotice error={filing.error} />
      <DialogActions>
        <Button icon={ArrowLeft} className="mr-auto" autoFocus onClick={onBack}>
          Edit
        </Button>
        {link && (
          <ExternalLink plain href={link} className={buttonClass({ variant: confirmation ? "default" : "primary" })}>
            Do it by hand on GitHub
            <ArrowUpRight aria-hidden className="size-3.5" />
          </ExternalLink>
        )}
        {confirmation && (
          <ActionButton
            variant="primary"
            icon={Send}
            busy={filing.isPending}
            onClick={() => filing.mutate({ ...request, confirmation }, { onSuccess: onFiled })}
          >
            Confirm and file
          </ActionButton>
        )}
      </DialogActions>
    </>
  );
}
