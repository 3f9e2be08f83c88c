import { GitCommitHorizontal, RotateCw, Undo2, Wrench } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { CommitLink } from "@/components/ui/commit-link";
import { TimelineItem } from "@/components/ui/timeline";
import type { Chain } from "@/lib/api/commits";
import { CommitLine } from "./commit-line";

const ROLES = {
  landed: { word: "Landed", icon: GitCommitHorizontal, tone: "neutral" },
  "follow-up": { word: "Follow-up to", icon: Wrench, tone: "neutral" },
  revert: { word: "Revert of", icon: Undo2, tone: "warn" },
  "partial-revert": { word: "Partial revert of", icon: Undo2, tone: "warn" },
  reland: { word: "Reland of", icon: RotateCw, tone: "accent" },
} as const;

const LINKS_OF_ROLE = {
  landed: null,
  "follow-up": "follows",
  revert: "reverts",
  "partial-revert": "reverts",
  reland: "relands",
};

const NOW = {
  landed: "The change is in the branch.",
  reverted: "The change is reverted, and has not relanded.",
  "partly-reverted": "Part of the change is reverted.",
  relanded: "The change was reverted, and is back in the branch.",
};

/** A change's life, oldest first. `current` is the hash that the page is about. */
export function ChainTimeline({ chain, current }: { chain: Chain; current?: string }) {
  return (
    <>
      <ol aria-label="Chain">
        {chain.events.map(({ role, commit, links }) => {
          const { word, icon, tone } = ROLES[role];
          const targets = links.filter(({ kind }) => kind === LINKS_OF_ROLE[role]);
          return (
            <TimelineItem key={commit.sha} icon={icon} tone={tone}>
              <p className="caption flex min-h-5.5 flex-wrap items-center gap-x-1.5">
                {targets.length > 0 ? word : word.replace(/ (?:of|to)$/, "")}
                {targets.map(({ sha }) => (
                  <CommitLink key={sha} sha={sha} />
                ))}
                {commit.sha === current && chain.events.length > 1 && <Badge tone="accent">This commit</Badge>}
              </p>
              <CommitLine commit={commit} showState={false} />
            </TimelineItem>
          );
        })}
      </ol>
      <p>
        <span className="font-medium">Now:</span> {NOW[chain.state]}
      </p>
    </>
  );
}
