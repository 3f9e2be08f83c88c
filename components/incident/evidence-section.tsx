import { uniqBy } from "es-toolkit";
import { Cause } from "@/components/evidence/cause";
import { Evidence } from "@/components/evidence/evidence";
import { toneOf } from "@/components/incidents/badges";
import { Link } from "@/components/ui/link";
import { paths } from "@/components/ui/paths";
import { Section } from "@/components/ui/section";
import { useFirstFew } from "@/components/ui/use-first-few";
import type { Incident } from "@/lib/api/incidents";
import { formatCount } from "@/lib/triage/figures";

function OtherCauses({ incident }: { incident: Incident }) {
  // One message in several tests is no news here: the list of tests has them.
  const others = uniqBy(incident.signatures, ({ message }) => message).slice(1);
  const { shown, toggle } = useFirstFew(others, 3);
  const unlisted = incident.signatureCount - incident.signatures.length;
  if (others.length === 0) return null;
  return (
    <div className="flex flex-col items-start gap-1.5 border-t pt-2">
      <h3 className="caption">It also shows as</h3>
      {shown.map((other) => (
        <Link key={other.signature} plain href={paths.build(other.buildId)} className="hover:underline">
          <Cause failure={other} tone={toneOf(incident)} />
        </Link>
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
      <OtherCauses incident={incident} />
    </Section>
  );
}
