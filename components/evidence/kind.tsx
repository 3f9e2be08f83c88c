import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { FailureKind } from "@/lib/parse/failure";

export const KIND_NAMES: Record<FailureKind, string> = {
  assertion: "Assertion",
  unreachable: "Unreachable",
  "fatal-error": "Fatal error",
  crash: "Crash",
  asan: "ASan",
  lsan: "LSan",
  ubsan: "UBSan",
  msan: "MSan",
  tsan: "TSan",
  hwasan: "HWASan",
  filecheck: "FileCheck",
  verify: "-verify",
  gtest: "googletest",
  offload: "Offload",
  "compile-error": "Compile error",
  "link-error": "Link error",
  "configure-error": "Configure error",
  timeout: "Timeout",
  "unexpected-pass": "Unexpected pass",
  "test-failure": "Test failure",
  infra: "Infrastructure",
};

/** Give `tone="neutral"` for what is no longer broken. */
export function KindBadge({ kind, tone }: { kind: FailureKind; tone?: Tone }) {
  return <Badge tone={tone ?? (kind === "infra" ? "warn" : "bad")}>{KIND_NAMES[kind]}</Badge>;
}
