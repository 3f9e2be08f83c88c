import dynamic from "next/dynamic";
import { useQueryState } from "nuqs";
import type { Incident } from "@/lib/api/incidents";

const RevertDialog = dynamic(() => import("./revert-dialog").then((module) => module.RevertDialog), { ssr: false });

/** The hash whose revert is being prepared. It is in the URL, so that the draft can be linked to. */
export const useRevertTarget = () => useQueryState("revert", { history: "push" });

export function RevertLauncher({ incident }: { incident: Incident }) {
  const [sha, setSha] = useRevertTarget();
  return sha && <RevertDialog key={sha} incident={incident} sha={sha} onClose={() => void setSha(null)} />;
}
