"use client";

import { useMutation } from "@tanstack/react-query";
import { PageHeader } from "@/components/ui/section";
import { ErrorNotice, Loading } from "@/components/ui/states";
import { api } from "@/lib/api/hooks";
import { diagnosePaste, MAX_PASTE_BYTES } from "@/lib/api/paste";
import { Diagnosis } from "./diagnosis";
import { PasteForm } from "./paste-form";

function diagnose(body: Blob) {
  // A browser reports an upload that the server cuts short as a lost connection, without the reason.
  if (body.size > MAX_PASTE_BYTES) {
    const limit = `${MAX_PASTE_BYTES / 2 ** 20} MiB`;
    throw new Error(`That is over ${limit}. Compress it with gzip, or run \`botsheriff parse FILE\`.`);
  }
  return api(diagnosePaste, {}, { body });
}

export function PastePage() {
  const diagnosis = useMutation({ mutationFn: diagnose });
  return (
    <>
      <PageHeader
        title="Diagnose a log"
        hint="A log, a failure mail, a bot's pull request comment or a build's URL. Nothing is stored."
      />
      <PasteForm compact={diagnosis.isSuccess} onSubmit={diagnosis.mutate} onClear={diagnosis.reset} />
      {diagnosis.isPending && <Loading what="the diagnosis" />}
      <ErrorNotice error={diagnosis.error} />
      {diagnosis.data && <Diagnosis result={diagnosis.data} />}
    </>
  );
}
