import { CommitsPage } from "@/components/commits/commits-page";

export const metadata = { title: "Commits" };

export default function Page() {
  return <CommitsPage />;
}
