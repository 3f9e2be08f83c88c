import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";

/** Absolute paths are outside the repository. */
const NOT_IN_REPOSITORY = /^(?:[/\\<]|[a-z]:|\.\.)/i;

interface SourceLinkProps {
  file: string;
  line: number | null;
  /** The commit that was built, where it is known. */
  revision?: string | null;
}

export function SourceLink({ file, line, revision }: SourceLinkProps) {
  const text = line ? `${file}:${line}` : file;
  return revision && !NOT_IN_REPOSITORY.test(file) ? <Link href={paths.file(revision, file, line)}>{text}</Link> : text;
}
