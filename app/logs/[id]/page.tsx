import { idInPath, type PageWithId } from "@/app/id-in-path";
import { LogPage } from "@/components/log/log-page";

export const metadata = { title: "Log" };

export default async function Page(props: PageWithId) {
  return <LogPage id={await idInPath(props)} />;
}
