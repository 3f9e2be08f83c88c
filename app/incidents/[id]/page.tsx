import type { Metadata } from "next";
import { idInPath, type PageWithId } from "@/app/id-in-path";
import { IncidentPage } from "@/components/incident/incident-page";

export const metadata: Metadata = { title: "Incident" };

export default async function Page(props: PageWithId) {
  const id = await idInPath(props);
  return <IncidentPage key={id} id={id} />;
}
