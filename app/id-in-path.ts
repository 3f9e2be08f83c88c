import { notFound } from "next/navigation";
import { byId } from "@/lib/api/fields";

export interface PageWithId {
  params: Promise<{ id: string }>;
}

export async function idInPath({ params }: PageWithId): Promise<number> {
  return byId.safeParse(await params).data?.id ?? notFound();
}
