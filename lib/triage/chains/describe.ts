import { shortSha } from "../commit";
import type { ChangeState } from "./link";

interface Fate {
  state: ChangeState;
  revertedBy: { sha: string } | null;
  relandedBy: { sha: string } | null;
}

/** "reverted by 1a2b3c4d5e6f, relanded as ..."; empty for a change that is simply in. */
export function describeFate({ state, revertedBy, relandedBy }: Fate): string {
  if (!revertedBy) return "";
  const reverted = `${state === "partly-reverted" ? "partly " : ""}reverted by ${shortSha(revertedBy.sha)}`;
  return relandedBy ? `${reverted}, relanded as ${shortSha(relandedBy.sha)}` : reverted;
}
