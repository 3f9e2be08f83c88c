"use client";

import { RefreshCw } from "lucide-react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { PageHeader } from "@/components/ui/section";

export default function ErrorPage({ error }: { error: Error }) {
  const reload = (
    <Button icon={RefreshCw} onClick={() => window.location.reload()}>
      Reload
    </Button>
  );
  return (
    <>
      <PageHeader
        title="This page failed"
        hint="If botsheriff was just upgraded, a reload will do. If it fails again, report it with the text below."
        actions={reload}
      />
      <CodeBlock label="the error" text={error.stack ?? error.message} />
    </>
  );
}
