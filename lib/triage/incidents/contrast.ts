import { sortBy, uniq } from "es-toolkit";

export interface BuilderTraits {
  name: string;
  tags: string[];
  platform: string | null;
}

/** Builders that pass within this many commits of the first failure are compared with those that fail. */
export const CONTRAST_SPAN = 200;
const MAX_TOLD = 3;
const ANY_SANITIZER = "sanitizer builds";
/** A passing builder may not run the test at all, so a few may have the trait too. */
const PASSING_SHARE = 0.25;

/** What a builder's name or tags can say of its configuration. */
const CONFIGURATIONS: [string, RegExp][] = [
  ["ASan", /\basan\b/],
  ["HWASan", /\bhwasan\b/],
  ["MSan", /\bmsan\b/],
  ["TSan", /\btsan\b/],
  ["UBSan", /\bubsan\b/],
  [ANY_SANITIZER, /\bsanitizers?\b|\b(?:[amt]|hwa|ub)san\b/],
  ["expensive checks", /\bexpensive\b/],
  ["AArch64", /\b(?:aarch64|arm64)\b/],
  ["32-bit Arm", /\barm(?:v[78]a?|hf)?\b/],
  ["PowerPC", /\b(?:ppc(?:64)?(?:le|be)?|powerpc(?:64)?)\b/],
  ["s390x", /\b(?:s390x|systemz)\b/],
  ["RISC-V", /\b(?:riscv|rv)(?:32|64)?\b/],
  ["GCC", /\bgcc\b/],
  ["MSVC", /\bmsvc\b/],
  ["CUDA", /\b(?:cuda|nvptx)\b/],
  ["AMDGPU", /\b(?:amdgpu|hip)\b/],
  ["LTO", /\b(?:thin)?lto\b/],
];

function findTraits({ name, tags, platform }: BuilderTraits): string[] {
  const words = (text: string): string => text.toLowerCase().replaceAll("_", "-");
  const known = CONFIGURATIONS.filter(([, pattern]) => pattern.test(words([name, ...tags].join(" "))));
  const system = platform === "macOS" ? "Darwin" : platform;
  const isTold = (tag: string): boolean =>
    known.some(([, pattern]) => pattern.test(words(tag))) ||
    [platform, system].some((one) => words(one ?? "") === words(tag));
  return uniq(
    [system ?? [], known.map(([label]) => label), tags.filter((tag) => !isTold(tag)).map((tag) => `tag ${tag}`)].flat(),
  );
}

/** A page of incidents asks about the same builders again and again. */
const found = new WeakMap<BuilderTraits, string[]>();

function traitsOf(builder: BuilderTraits): string[] {
  const traits = found.get(builder) ?? findTraits(builder);
  found.set(builder, traits);
  return traits;
}

/** What the failing builders share and the passing ones lack: "only Darwin". */
export function contrast(failing: BuilderTraits[], passing: BuilderTraits[]): string[] {
  const [first = [], ...others] = failing.map(traitsOf);
  const passingTraits = passing.map(traitsOf);
  const told = first
    .filter((trait) => others.every((traits) => traits.includes(trait)))
    .map((trait, order) => ({ trait, order, passes: passingTraits.filter((traits) => traits.includes(trait)).length }))
    .filter(({ passes }) => passing.length > 0 && passes <= passing.length * PASSING_SHARE);
  const namesSanitizer = told.some(({ trait }) => trait.endsWith("San"));
  return sortBy(told, ["passes", "order"])
    .filter(({ trait }) => trait !== ANY_SANITIZER || !namesSanitizer)
    .slice(0, MAX_TOLD)
    .map(({ trait }) => `only ${trait}`);
}
