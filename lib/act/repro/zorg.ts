import type { BotBuild } from "./bot-build";
import { sh } from "./shells";

/** As llvm-zorg's buildbot_selector.py chooses, by what follows `sanitizer-ARCH-linux`. */
function scriptOf(variant: string): string | undefined {
  const bootstrap = /^-bootstrap-(asan|msan|ubsan|hwasan|cfi)$/.exec(variant)?.[1];
  if (bootstrap) return `buildbot_bootstrap_${bootstrap}.sh`;
  if (/^-(?:fast|android|qemu|fuzzer)$/.test(variant)) return `buildbot_${variant.slice(1)}.sh`;
  return variant === "" ? "buildbot_cmake.sh" : undefined;
}

/** LLVM's sanitizer bots run a script that fetches and builds everything itself. Null for other bots. */
export function sanitizerScriptFor({ builder }: BotBuild, revision: string | null): string | null {
  const variant = /^sanitizer-\w+-linux(-[\w-]+)?$/.exec(builder.name);
  if (!variant || !revision) return null;
  const script = scriptOf(variant[1] ?? "");
  const folder = "../llvm-zorg/zorg/buildbot/builders/sanitizers";
  const run = script
    ? `bash ${folder}/${script}`
    : `BUILDBOT_BUILDERNAME=${sh.word([builder.name])} python3 ${folder}/buildbot_selector.py`;
  return [
    ...sh.opening,
    "# The bot's own script: it builds every stage and runs every test, which takes hours.",
    "# It deletes files in the folder that it runs in, so it gets a new one.",
    "[ -d llvm-zorg ] || git clone --depth 1 https://github.com/llvm/llvm-zorg.git",
    'cd "$(mktemp -d sanitizer-bot.XXXXXX)"',
    `BUILDBOT_CLOBBER= BUILDBOT_REVISION=${sh.word([revision])} ${run}`,
    "",
  ].join("\n");
}
