import { sumBy } from "es-toolkit";
import type { BotBuild } from "./bot-build";

/** Something that a recipe asks of the machine, and how much of a hurdle it is to most developers. */
export interface Need {
  text: string;
  cost: number;
  /** No x86-64 Linux container can give it. */
  beyondContainers?: boolean;
}

type Sighting = Pick<BotBuild, "builder" | "failure">;

const PLATFORM_COSTS: Record<string, number> = { macOS: 20, Windows: 25 };
const PROCESSORS: [RegExp, string][] = [
  [/aarch64|arm64/, "AArch64"],
  [/\barm(?:v\d)?\b/, "32-bit Arm"],
  [/ppc|powerpc/, "PowerPC"],
  [/s390x|systemz/, "SystemZ"],
  [/riscv|\brva?\d\d/, "RISC-V"],
  [/loongarch/, "LoongArch"],
  [/sparc/, "SPARC"],
];
const GPUS: [RegExp, string][] = [
  [/amdgpu|amdgcn|\bhip\b|rocm/, "an AMD GPU"],
  [/cuda|nvptx|nvidia/, "an NVIDIA GPU"],
];

const named = (table: [RegExp, string][], text: string): string | undefined =>
  table.find(([pattern]) => pattern.test(text.toLowerCase().replaceAll("_", "-")))?.[1];

/** What can be told without reading a log. */
export function machineNeeds({ builder, failure }: Sighting): Need[] {
  const { name, platform, tags } = builder;
  const description = [name, ...tags].join(" ");
  // A code generator's tests name GPUs too, but run on none.
  const offloads = failure.kind === "offload" || /^libomptarget|Integration\/GPU/.test(failure.test ?? "");
  const gpu = offloads && (named(GPUS, `${failure.test} ${failure.message}`) ?? named(GPUS, description));
  const processor = /x86|x64|amd64/i.test(name) ? undefined : named(PROCESSORS, description);
  const needs: Need[] = [];
  if (platform && platform !== "Linux") {
    const text = platform === "Windows" ? "Windows, in a Visual Studio developer PowerShell" : platform;
    needs.push({ text, cost: PLATFORM_COSTS[platform] ?? 50, beyondContainers: true });
  }
  if (processor)
    needs.push({ text: `a ${processor} processor`.replace(/^a A/, "an A"), cost: processor === "AArch64" ? 10 : 40 });
  if (gpu) needs.push({ text: gpu, cost: 30, beyondContainers: true });
  return needs;
}

/** Lower is easier. Sanitizers and further stages each multiply the time to build. */
export function machineCost(bot: Sighting): number {
  const slowBuild = /sanitizer|[amt]san|ubsan|stage|bootstrap|lto/i.test(bot.builder.name) ? 4 : 0;
  return slowBuild + sumBy(machineNeeds(bot), ({ cost }) => cost);
}
