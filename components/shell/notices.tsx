"use client";

import { FlaskConical, WifiOff } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { Clamped } from "@/components/ui/clamped";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { TimeAgo } from "@/components/ui/time-ago";
import { getDemo } from "@/lib/api/demo";
import { useApi } from "@/lib/api/hooks";
import { listSources, type Source } from "@/lib/api/sources";
import { UserError } from "@/lib/errors";

export function DemoLabel() {
  const { data } = useApi(getDemo, {}, { live: false });
  if (!data?.isDemo) return null;
  return (
    <Badge tone="warn" icon={FlaskConical} title="A recording of a test lab, not a real project's bots">
      Demo
    </Badge>
  );
}

function StaleSource({ name, staleReason, syncedAt }: Source) {
  return (
    <Notice tone="warn">
      <span className="font-medium">{name} is stale.</span> <Clamped text={staleReason ?? ""} max={200} />{" "}
      {syncedAt ? (
        <>
          Its builds were last read <TimeAgo time={syncedAt} />.
        </>
      ) : (
        "It has not been read yet."
      )}{" "}
      <Link href="/settings">Check the source</Link>.
    </Notice>
  );
}

/** Why what the page shows may be out of date. The list of sources doubles as the server's heartbeat. */
export function Notices() {
  const { data, error, dataUpdatedAt } = useApi(listSources, {});
  const isSignedOut = error instanceof UserError && ["unauthenticated", "forbidden"].includes(error.code);
  return (
    <>
      {data?.items
        .filter(({ health }) => health === "stale")
        .map((source) => (
          <StaleSource key={source.id} {...source} />
        ))}
      {data && error && (
        <div className="popover fixed inset-x-3 bottom-3 mx-auto max-w-xl">
          <Notice tone="warn" icon={WifiOff}>
            <span className="font-medium">{isSignedOut ? "You are signed out." : "The server does not answer."}</span>{" "}
            This page was last updated <TimeAgo time={new Date(dataUpdatedAt).toISOString()} />.{" "}
            {isSignedOut ? "Reload it to sign in." : "It keeps trying; check that botsheriff is running."}
          </Notice>
        </div>
      )}
    </>
  );
}
