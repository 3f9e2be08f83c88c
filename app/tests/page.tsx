import { TestsPage } from "@/components/tests/tests-page";

export const metadata = { title: "Tests" };

export default function Page() {
  return <TestsPage />;
}
