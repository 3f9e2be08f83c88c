import type { Metadata } from "next";
import { NotFound } from "@/components/ui/states";

export const metadata: Metadata = { title: "Not found" };

export default function NotFoundPage() {
  return (
    <>
      <h1 className="sr-only">Not found</h1>
      <NotFound title="There is no page at this address." />
    </>
  );
}
