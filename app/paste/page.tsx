import { PastePage } from "@/components/paste/paste-page";

export const metadata = { title: "Paste" };

export default function Page() {
  return <PastePage />;
}
