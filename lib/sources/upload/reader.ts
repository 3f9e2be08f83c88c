import type { UploadFormat } from "@/lib/api/uploads";
import type { FailedTest } from "../test-report";

/** Reads a report piece by piece, and calls back with each test: null for one that did not fail. */
export interface ReportReader {
  format: () => UploadFormat;
  write: (text: string) => void;
  end: () => void;
}

export type OnTest = (failed: FailedTest | null) => void;
