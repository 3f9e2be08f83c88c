import { ExternalLink } from "@/components/ui/link";

/** The commit that a failure's paths refer to. */
export interface SourceAt {
  revision: string | null;
  /** Where people browse the repository. */
  webUrl: string | null;
}

/** Absolute paths are outside the repository, and TableGen's output is not in it. */
const NOT_IN_REPOSITORY = /^(?:[/\\<]|[a-z]:|\.\.)|\.inc$/i;

interface SourceLinkProps {
  file: string;
  line: number | null;
  source?: SourceAt;
}

export function SourceLink({ file, line, source }: SourceLinkProps) {
  const text = line ? `${file}:${line}` : file;
  if (!source?.revision || !source.webUrl || NOT_IN_REPOSITORY.test(file)) return <span>{text}</span>;
  const path = [source.revision, ...file.split("/")].map(encodeURIComponent).join("/");
  return <ExternalLink href={`${source.webUrl}/blob/${path}${line ? `#L${line}` : ""}`}>{text}</ExternalLink>;
}
