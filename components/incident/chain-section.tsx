import { ChainTimeline } from "@/components/chain/chain-timeline";
import { CommitLink } from "@/components/ui/commit-link";
import { Section } from "@/components/ui/section";
import { Query } from "@/components/ui/states";
import { getCommit } from "@/lib/api/commits";
import { useApi } from "@/lib/api/hooks";
import type { Incident } from "@/lib/api/incidents";

export function ChainSection({ incident: { chainSha, branchId } }: { incident: Incident }) {
  const query = useApi(getCommit, chainSha ? { rev: chainSha, branchId } : null);
  if (!chainSha) return null;
  return (
    <Section
      id="chain"
      title="Chain"
      hint={
        <>
          what became of <CommitLink sha={chainSha} />
        </>
      }
    >
      <Query query={query} what="the chain">
        {({ chain }) => <ChainTimeline chain={chain} />}
      </Query>
    </Section>
  );
}
