import type { Tone } from "@/components/ui/tone";
import type { Failure } from "@/lib/parse/failure";
import { KindBadge } from "./kind";

type Headline = Pick<Failure, "kind" | "message">;

/** A failure in a list: its kind and the tool's own words, cut after two lines. */
export function Cause({ failure, tone }: { failure: Headline; tone?: Tone }) {
  return (
    <span className="code line-clamp-2 leading-5" title={failure.message}>
      <KindBadge kind={failure.kind} tone={tone} /> {failure.message}
    </span>
  );
}
