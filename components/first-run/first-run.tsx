"use client";

import { Play } from "lucide-react";
import { useIsAdmin } from "@/components/account/use-account";
import { AddSourceForm } from "@/components/sources/add-source-form";
import { Presets } from "@/components/sources/presets";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader, Section } from "@/components/ui/section";
import { ErrorNotice } from "@/components/ui/states";
import { openDemo } from "@/lib/api/demo";
import { useApiMutation } from "@/lib/api/hooks";

function Demo() {
  const demo = useApiMutation(openDemo);
  return (
    <Section title="Look around first" className="col-span-full">
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">
          A recording of a small Buildbot with real clang failures, kept apart from your data.
        </p>
        <Button
          icon={Play}
          busy={demo.isPending}
          onClick={() => demo.mutate({}, { onSuccess: ({ url }) => location.assign(url) })}
        >
          Open the demo
        </Button>
      </div>
      {demo.isPending && <Notice>Replaying the recording. It takes some seconds, and then opens by itself.</Notice>}
      <ErrorNotice error={demo.error} />
    </Section>
  );
}

/** What `/` shows until there is a source. */
export function FirstRun() {
  return (
    <div className="mx-auto flex w-full max-w-5xl flex-col gap-4 sm:pt-8">
      <PageHeader
        title="Which bots should botsheriff watch?"
        hint="It tells you what broke, which commit did it, how to reproduce it and what to do. It contacts no host until you choose."
      />
      {useIsAdmin() === false ? (
        <Notice>Nothing is being watched yet. Ask an admin to add a source.</Notice>
      ) : (
        <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
          <Section title="Watch LLVM">
            <Presets />
          </Section>
          <Section title="Watch another master">
            <AddSourceForm />
          </Section>
          <Demo />
        </div>
      )}
      <p className="text-muted">
        Only have a log or a failure mail? <Link href="/paste">Paste it</Link> for a diagnosis.
      </p>
    </div>
  );
}
