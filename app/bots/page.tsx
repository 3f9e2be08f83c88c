import { BotsPage } from "@/components/bots/bots-page";

export const metadata = { title: "Bots" };

export default function Page() {
  return <BotsPage />;
}
