"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/inputs";
import { ErrorNotice, Query } from "@/components/ui/states";
import { useApi, useApiMutation } from "@/lib/api/hooks";
import { addSource, listPresets } from "@/lib/api/sources";

/** Well-known sources. None is contacted before its button is pressed. */
export function Presets({ onAdded }: { onAdded?: () => void }) {
  const add = useApiMutation(addSource);
  const [checkout, setCheckout] = useState("");
  return (
    <>
      <Query query={useApi(listPresets, {}, { live: false })} what="the presets">
        {({ items }) => (
          <ul className="flex flex-col gap-3">
            {items.map(({ id, title, description, source }, index) => (
              <li key={id} className="flex items-center justify-between gap-3">
                <div className="min-w-0">
                  <p className="font-medium">{title}</p>
                  <p className="text-muted">{description}</p>
                  <p className="code text-muted">{source.url}</p>
                </div>
                <Button
                  variant={index === 0 ? "primary" : "default"}
                  aria-label={`Watch ${title}`}
                  disabled={add.isPending}
                  busy={add.isPending && add.variables.url === source.url}
                  onClick={() =>
                    add.mutate({ ...source, repository: checkout.trim() || source.repository }, { onSuccess: onAdded })
                  }
                >
                  Watch
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Query>
      <Field label="Your llvm-project checkout, if you have one" hint="It is only read, and saves a large download.">
        <Input
          value={checkout}
          onChange={({ target }) => setCheckout(target.value)}
          placeholder="/path/to/llvm-project"
          spellCheck={false}
          className="font-mono text-xs"
        />
      </Field>
      <ErrorNotice error={add.error} />
    </>
  );
}
