import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";

export function MayLackCommits({ className }: { className?: string }) {
  return (
    <div className={className}>
      <Notice tone="warn">
        This comes from the master&apos;s change list and may lack commits, until git has{" "}
        <Link href="/settings#repositories">the repository</Link>.
      </Notice>
    </div>
  );
}
