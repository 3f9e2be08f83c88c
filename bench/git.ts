import { startProduct } from "@/e2e/support/product";
import { urlOf } from "@/lib/api/client";
import { getFile } from "@/lib/api/files";
import { getRevertPlan } from "@/lib/api/filings";
import { getIncident, listIncidents } from "@/lib/api/incidents";
import { listRepositories } from "@/lib/api/repositories";
import { found } from "@/lib/errors";
import { commandName, timeCommand } from "./command";
import { p95Of, timeGet, type Cell } from "./measure";

const ROUNDS = 40;

/** The routes and commands that the simulated project cannot serve, since it has no repository. */
export async function measureGit(): Promise<Cell[][]> {
  const { api, url, dataDir, stop } = await startProduct("demo");
  try {
    const { id } = found((await api(listIncidents, { nextStep: "revert-now" })).items[0], "An incident to revert");
    const { failure, range: ends } = await api(getIncident, { id });
    const [good = "", bad = ""] = [ends.lastPass?.sha, ends.firstFailure?.sha];
    const { location } = found((await api(listRepositories, {})).items[0], "The repository");
    const plan = url + urlOf(getRevertPlan, { id });
    const file = url + urlOf(getFile, { rev: bad, path: "toy/lib/IR/Parser.cpp" });
    const rows: Cell[][] = [
      [`${getRevertPlan.path}, first`, await timeGet(plan)],
      [`${getRevertPlan.path}, again (p95)`, await p95Of(ROUNDS, () => timeGet(plan))],
      [`${getFile.path} (p95)`, await p95Of(ROUNDS, () => timeGet(file))],
    ];
    const options = { env: { BOTSHERIFF_DATA: dataDir }, input: failure.excerpt.join("\n") };
    for (const args of [
      ["suspects", "-", "--repo", location, "--range", `${good}..${bad}`],
      ["reverts", "--repo", location, "--since", good],
      ["revert", String(id)],
      ["sync"],
      ["doctor"],
    ]) {
      rows.push([commandName(args), await timeCommand(args, options)]);
    }
    return rows;
  } finally {
    await stop();
  }
}
