import path from "node:path";
import { commandName, timeCommand } from "../command";
import type { Cell } from "../measure";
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
    ["bisect", incident],
    ["patterns"],
    ["parse"],
    ["upload", "--builder", "nightly", "--revision", commit, "--result", "failure"],
    ["export", path.join(product.dataDir, "export.gz")],
  ];
  const options = { env: { BOTSHERIFF_DATA: product.dataDir }, input: sampleLog(stage) };
  const rows: Cell[][] = [];
  for (const args of commands)
    rows.push([commandName(args), await timeCommand(args, options, args[0] === "export" ? 1 : 5)]);
  return rows;
}
