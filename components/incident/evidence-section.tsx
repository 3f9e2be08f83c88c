import { Cause } from "@/components/evidence/cause";
import { Evidence } from "@/components/evidence/evidence";
import { toneOf } from "@/components/incidents/badges";
import { formatCount, plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Incident } from "@/lib/api/incidents";

function OtherCauses({ incident }: { incident: Incident }) {
  const { shown, toggle } = useFirstFew(incident.signatures.slice(1), 3);
  const unlisted = incident.signatureCount - incident.signatures.length;
  return (
    <div className="flex flex-col items-start gap-1.5 border-t pt-2">
      <h3 className="caption">It also shows as</h3>
      {shown.map((other) => (
        <div key={other.signature} className="flex w-full flex-wrap items-baseline justify-between gap-x-3">
          <Link plain href={paths.build(other.buildId)} className="min-w-0 flex-1 basis-64 hover:underline">
            <Cause failure={other} tone={toneOf(incident)} />
          </Link>
          <span className="text-xs text-muted">
            {other.testCount > 0 && `${plural(other.testCount, "test")} on `}
            {plural(other.builderCount, "bot")}
          </span>
        </div>
      ))}
      {toggle}
      {unlisted > 0 && <p className="text-xs text-muted">{formatCount(unlisted)} more are in the list of tests.</p>}
    </div>
  );
}

export function EvidenceSection({ incident }: { incident: Incident }) {
  const { builder, build, step, logId } = incident.evidence;
  const origin = (
    <>
      from{" "}
      <Link href={paths.build(build.id)}>
        {builder.name} #{build.number}
      </Link>
      , step {step}
    </>
  );
  return (
    <Section id="evidence" title="Evidence" hint={origin}>
      <Evidence failure={incident.failure} logId={logId} revision={build.revision} headline={false} />
      {incident.signatures.length > 1 && <OtherCauses incident={incident} />}
    </Section>
  );
}
