import { idInPath, type PageWithId } from "@/app/id-in-path";
import { BotPage } from "@/components/bots/bot-page";

export const metadata = { title: "Bot" };

export default async function Page(props: PageWithId) {
  return <BotPage id={await idInPath(props)} />;
}
