import path from "node:path";
import { median } from "es-toolkit";
import { botsheriff } from "@/e2e/support/product";
import { timed, type Cell } from "../measure";
import { at } from "../simulator/dice";
import type { Stage } from "./stage";
import { sampleLog } from "./writes";

/** Each through the running server, as a whole process. */
export async function timeCommands(stage: Stage): Promise<Cell[][]> {
  const { product, samples } = stage;
  const [incident, commit] = [String(at(samples.incidents, 0)), at(samples.commits, 0)];
  const commands = [
    ["source", "list"],
    ["incidents"],
    ["incidents", incident],
    ["status", commit],
    ["reverts", "--since", commit],
    ["repro", incident],
    ["patterns"],
    ["parse"],
    ["upload", "--builder", "nightly", "--revision", commit, "--result", "failure"],
    ["export", path.join(product.dataDir, "export.gz")],
  ];
  const options = { env: { BOTSHERIFF_DATA: product.dataDir }, input: sampleLog(stage) };
  const rows: Cell[][] = [];
  for (const args of commands) {
    const times = [];
    for (let round = args[0] === "export" ? 1 : 5; round > 0; round--) {
      const [ms, { stderr }] = await timed(() => botsheriff(args, options));
      // Not the exit code, which for `status` is its answer.
      if (/^(?:botsheriff|error):/m.test(stderr)) throw new Error(stderr);
      times.push(ms);
    }
    rows.push([
      args.slice(0, 2).join(" ").replace(incident, "ID").replace(commit, "REV").replace(product.dataDir, "DIR"),
      median(times),
    ]);
  }
  return rows;
}
