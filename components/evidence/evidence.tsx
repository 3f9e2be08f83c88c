import { Badge } from "@/components/ui/badge";
import { Clamped } from "@/components/ui/clamped";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import type { Failure } from "@/lib/parse/failure";
import { formatCount } from "@/lib/triage/figures";
import { KindBadge } from "./kind";
import { MismatchView } from "./mismatch";
import { SourceLink } from "./source-link";
import { Stacks } from "./stacks";

interface EvidenceProps {
  failure: Failure;
  /** The stored log that it was read from. */
  logId?: number | null;
  revision?: string | null;
  /** False where the page already shows the kind and message. */
  headline?: boolean;
}

function Whereabouts({ failure, logId, revision }: EvidenceProps) {
  const { test, stableTest, file, line, blameFrame, runningPass, log } = failure;
  const logLine = `line ${formatCount(log.cause)}`;
  return (
    <Facts>
      <Fact label="Test">
        {test && (
          <Link href={paths.test(stableTest ?? test)} className="code">
            {test}
          </Link>
        )}
      </Fact>
      <Fact label="At">
        {file && (
          <span className="code">
            <SourceLink file={file} line={line} revision={revision} />
          </span>
        )}
      </Fact>
      <Fact label="In">
        {blameFrame && failure.stacks.length === 0 && (
          <span className="code">
            <Clamped text={blameFrame} max={140} />
          </span>
        )}
      </Fact>
      <Fact label="Pass">{runningPass && <span className="code">{runningPass}</span>}</Fact>
      <Fact label="Log">{logId ? <Link href={paths.log(logId, log.cause)}>{logLine}</Link> : logLine}</Fact>
    </Facts>
  );
}

/** One failure, whole. */
export function Evidence(props: EvidenceProps) {
  const { failure, revision, headline = true } = props;
  const { mismatch, command, runLine, programArguments } = failure;
  const stacks = failure.stacks.filter(({ frames }) => frames.length > 0);
  const hasMismatch = mismatch !== null && (mismatch.pattern !== null || mismatch.nearest !== null);
  const excerpt = failure.excerpt.length > 0 && (
    <CodeBlock label="the excerpt" text={failure.excerpt.join("\n")} nowrap maxHeight="max-h-52" />
  );
  const showsStructure = hasMismatch || stacks.length > 0;
  return (
    <div className="flex min-w-0 flex-col gap-2.5">
      {headline && (
        <p className="code text-sm font-semibold">
          <KindBadge kind={failure.kind} /> <Clamped text={failure.message} max={300} />
        </p>
      )}
      {!failure.recognised && (
        <p className="text-muted">
          <Badge>Unrecognised</Badge> No known format says why this failed. These are its most telling lines.
        </p>
      )}
      <Whereabouts {...props} />
      {hasMismatch && <MismatchView mismatch={mismatch} />}
      {stacks.length > 0 && <Stacks stacks={stacks} revision={revision} />}
      {!showsStructure && excerpt}
      <div className="empty:hidden">
        {showsStructure && excerpt && (
          <Disclosure title="Log excerpt" startOpen={stacks.length === 0}>
            {excerpt}
          </Disclosure>
        )}
        {command && (
          <Disclosure title={runLine ? `The bot's command (RUN line ${runLine})` : "The bot's command"}>
            <CodeBlock label="the bot's command" text={command} />
          </Disclosure>
        )}
        {programArguments && (
          <Disclosure title="Program arguments">
            <CodeBlock label="the program arguments" text={programArguments} />
          </Disclosure>
        )}
      </div>
    </div>
  );
}
