import { KindBadge } from "@/components/evidence/kind";
import type { Cause } from "@/lib/api/builds";

/** Why a build is red, in one line; in two on a phone. */
export function BuildCause({ cause: { kind, message } }: { cause: Cause }) {
  return (
    <span className="code line-clamp-2 leading-5 md:line-clamp-1" title={message}>
      {kind && <KindBadge kind={kind} />} {message}
    </span>
  );
}
