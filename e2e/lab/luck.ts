import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";

/** The digits that the toy project's tests draw, one for each run of lit. A 1 is bad luck. */
export interface Luck {
  hashSeed?: string;
  machineBusy?: string;
}

/** The intermittent regression shows in half of the runs, in no simple pattern. */
export const EVEN_LUCK: Luck = { hashSeed: "101100101001" };

/** Makes the tests repeatable wherever `temp` is their TMPDIR. */
export async function setLuck(temp: string, { hashSeed = "0", machineBusy = "0" }: Luck): Promise<void> {
  await mkdir(temp, { recursive: true });
  await writeFile(path.join(temp, "toy-hash-seed"), hashSeed);
  await writeFile(path.join(temp, "toy-machine-busy"), machineBusy);
}
