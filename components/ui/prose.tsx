import { Clamped } from "./clamped";
import { CommitLink } from "./commit-link";

/** A name between backticks, or a hash as sentences give it. */
const MARKED = /(`[^`]+`|(?<![\w/-])(?:[\da-f]{40}|[\da-f]{10,12})(?![\w/-]))/;
const HASH = /^(?:[\da-f]{40}|[\da-f]{10,12})$/;

/** A sentence from triage, with its names in monospace and its hashes linked. */
export function Prose({ text }: { text: string }) {
  return text.split(MARKED).map((part, index) => {
    if (index % 2 === 0) return part;
    const name = part.replaceAll("`", "");
    if (HASH.test(name)) return <CommitLink key={index} sha={name} />;
    return (
      <code key={index} className="code rounded-xs bg-sunken px-0.5">
        <Clamped text={name} max={100} />
      </code>
    );
  });
}
