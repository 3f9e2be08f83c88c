import { shortRevision } from "./format";
import { Link } from "./link";
import { paths } from "./paths";

export function CommitLink({ sha, subject }: { sha: string; subject?: string }) {
  return (
    <Link href={paths.commit(sha)} title={subject} className="font-mono text-xs whitespace-nowrap">
      {shortRevision(sha)}
    </Link>
  );
}
