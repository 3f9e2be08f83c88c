import { Clamped } from "./clamped";
import { CommitLink } from "./commit-link";

/** A name between backticks, or a hash as sentences give it. */
const MARKED = /(`[^`]+`|(?<![\w/-])(?:[\da-f]{40}|[\da-f]{10,12})(?![\w/-]))/;

/** A sentence from triage, with its names in monospace and its hashes linked. */
export function Prose({ text }: { text: string }) {
  return text.split(MARKED).map((part, index) => {
    if (index % 2 === 0) return part;
    if (!part.startsWith("`")) return <CommitLink key={index} sha={part} />;
    return (
      <code key={index} className="code rounded-xs bg-sunken px-0.5">
        <Clamped text={part.slice(1, -1)} max={100} />
      </code>
    );
  });
}
