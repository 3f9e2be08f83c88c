import { idInPath, type PageWithId } from "@/app/id-in-path";
import { BuildPage } from "@/components/builds/build-page";

export const metadata = { title: "Build" };

export default async function Page(props: PageWithId) {
  return <BuildPage id={await idInPath(props)} />;
}
