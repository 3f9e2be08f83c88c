"use client";

import { useQueryState } from "nuqs";
import { FlakyTests } from "./flaky-tests";
import { TestHistory } from "./test-history";

export function TestsPage() {
  const [name] = useQueryState("name");
  return name ? <TestHistory name={name} /> : <FlakyTests />;
}
