import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { IncidentPage } from "@/components/incident/incident-page";
import { byId } from "@/lib/api/fields";

export const metadata: Metadata = { title: "Incident" };

export default async function Page({ params }: { params: Promise<{ id: string }> }) {
  const { id } = byId.safeParse(await params).data ?? notFound();
  return <IncidentPage key={id} id={id} />;
}
