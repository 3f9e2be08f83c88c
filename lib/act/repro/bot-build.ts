import type { Failure } from "@/lib/parse/failure";
import type { BuildFacts } from "@/lib/sources/build-facts";
import type { StepCommand } from "@/lib/sources/step-command";
import { invocationsOfStep, type Invocation } from "./invocations";

/** What is known of how a bot came to one failure. */
export interface BotBuild {
  failure: Failure;
  builder: { name: string; platform: string | null; tags: string[] };
  facts: BuildFacts;
  /** The build tools that it ran, in order, up to the failure. */
  invocations: Invocation[];
  /** The command of the step that failed. */
  failedStep: StepCommand | null;
  /** The configure command is that of this earlier build. */
  configuredIn?: number;
}

export const isWindows = ({ builder }: Pick<BotBuild, "builder">): boolean => builder.platform === "Windows";

/** The failed step, where it ran the tests itself: with ctest or lit, say, and not through a build tool. */
export function directStep(bot: BotBuild): StepCommand | null {
  const { failedStep, invocations } = bot;
  const echoedAny = invocations.some(({ scriptDirectory }) => scriptDirectory !== undefined);
  return failedStep && !echoedAny && invocationsOfStep(failedStep, isWindows(bot)).length === 0 ? failedStep : null;
}
