export const LINK_KINDS = ["reverts", "relands", "follows"] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

export const CHANGE_STATES = ["landed", "reverted", "partly-reverted", "relanded"] as const;
export type ChangeState = (typeof CHANGE_STATES)[number];

/** The later commit `from` reverts, relands or follows up the earlier commit `to`. Both are hashes. */
export interface Link {
  from: string;
  to: string;
  kind: LinkKind;
  partial: boolean;
}
