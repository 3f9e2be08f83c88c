import { RevertsPage } from "@/components/reverts/reverts-page";

export const metadata = { title: "Reverts" };

export default function Page() {
  return <RevertsPage />;
}
