import { CommitPage } from "@/components/commits/commit-page";

export const metadata = { title: "Commit" };

/** A revision may hold slashes, as `org/repo#12` does. */
export default async function Page({ params }: { params: Promise<{ rev: string[] }> }) {
  return <CommitPage rev={decodeURIComponent((await params).rev.join("/"))} />;
}
