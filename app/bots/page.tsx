import { readAhead } from "@/app/read-ahead";
import { BotsPage } from "@/components/bots/bots-page";
import { listBots } from "@/lib/api/bots";

export const metadata = { title: "Bots" };

export default function Page() {
  readAhead(listBots, {});
  return <BotsPage />;
}
