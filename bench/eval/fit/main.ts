import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { mapValues, range, sortBy } from "es-toolkit";
import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import { bisectFigures, figuresAtSize, figuresWithNone, rankingFigures, type Random, type Trialled } from "./figures";
import { fitModel, readCases, type Case } from "./history";

const FOLDS = 10;
const REPEATS = 5;
const USAGE = "Usage: npx tsx bench/eval/fit/main.ts suspects.jsonl.gz [--write] [--validate] [--sizes]";

const generator = xoroshiro128plus(1);
const random: Random = {
  fraction: () => unsafeUniformIntDistribution(0, 2 ** 30 - 1, generator) / 2 ** 30,
  shuffled: (items) =>
    sortBy(
      items.map((item) => ({ item, key: random.fraction() })),
      ["key"],
    ).map(({ item }) => item),
};

/** Each case once, with a model that was fitted without it. */
function heldOut(cases: Case[]): Trialled[] {
  const order = random.shuffled(cases);
  return range(FOLDS).flatMap((fold) => {
    const model = fitModel(order.filter((_, index) => index % FOLDS !== fold));
    return order.filter((_, index) => index % FOLDS === fold).map((given) => ({ given, model }));
  });
}

function report(title: string, figures: Record<string, number>): void {
  console.log(title.padEnd(36), JSON.stringify(mapValues(figures, (value) => Number(value.toFixed(3)))));
}

const flag = { type: "boolean" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { write: flag, validate: flag, sizes: flag },
});
if (!positionals[0]) throw new Error(USAGE);
const cases = readCases(positionals[0]);
const model = fitModel(cases);
report("fitted to these cases", rankingFigures(cases.map((given) => ({ given, model }))));

if (values.write) {
  writeFileSync(
    new URL("../../../lib/triage/suspects/fitted.json", import.meta.url),
    `${JSON.stringify(model, null, 2)}\n`,
  );
}
if (values.validate) {
  const trials = range(REPEATS).flatMap(() => heldOut(cases));
  report("cross-validated", rankingFigures(trials));
  for (const rate of [1, 0.5]) report(`bisection at fail rate ${rate}`, bisectFigures(trials, rate, random));
}
if (values.sizes) {
  const trials = heldOut(cases);
  for (const size of [3, 20, 100, 500]) report(`ranges of ${size}`, figuresAtSize(trials, size, random));
  for (const size of [1, 3, 20]) report(`ranges of ${size}, none of these on`, figuresWithNone(trials, size, random));
}
