import { shellLog } from "@/lib/testing/master/logs";
import type { MasterModel } from "@/lib/testing/master/model";
import type { Build } from "../simulator/builds";
import { at } from "../simulator/dice";
import { stepsOf } from "../simulator/logs";
import type { Fleet } from "../simulator/simulate";

/** Puts simulated builds into a master's tables, for the real ingester to fetch. */
export function addBuilds(master: MasterModel, { commits }: Fleet, builds: Build[]): void {
  for (const build of builds) {
    const { builder, number, worker, position, start, end } = build;
    const steps = stepsOf(build).map(({ name, result, log }) => ({
      name,
      result,
      logs: log ? { stdio: shellLog(log) } : undefined,
    }));
    const row = master.build(builder.name, {
      revision: at(commits, position).sha,
      properties: { workername: worker },
      at: start / 1000,
      result: steps.at(-1)?.result,
      steps,
    });
    Object.assign(row, { number, complete_at: end / 1000 });
  }
}
