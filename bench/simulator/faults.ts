import { uniqBy } from "es-toolkit";
import type { Trait } from "./builders";
import type { Dice } from "./dice";
import { anyTest, className, functionName, word, type Component, type Test } from "./project";

export type FaultKind = "mismatch" | "assertion" | "crash" | "asan" | "compile" | "link";

/** What goes wrong, where, and how it looks in a log. */
export interface Fault {
  kind: FaultKind;
  component: Component;
  /** The class and function that a stack or a diagnostic names. */
  site: { className: string; functionName: string; line: number };
  wording: string;
  /** Empty for a fault that stops the build. */
  tests: Test[];
  /** A builder shows it only if it has all of these. */
  needs: Trait[];
  /** Without assertions, the same tests give wrong output. */
  mismatchInRelease: boolean;
  /** How often a build that could show it does. */
  rate: number;
}

/** A fault that the commit at position `from` brought and the one at `until` took away. */
export interface Break extends Fault {
  cause: "break";
  from: number;
  until: number;
}

export interface Flake extends Fault {
  cause: "flake";
}

const PLATFORMS: Trait[] = ["windows", "darwin", "aarch64", "ppc64le", "linux"];

function neededTraits(dice: Dice, kind: FaultKind): Trait[] {
  if (kind === "asan") return ["asan"];
  if (kind === "link") return ["shared"];
  if (kind === "compile" && dice.chance(0.3)) return ["gcc"];
  return dice.chance(0.3) ? [dice.pick(PLATFORMS)] : [];
}

export function createFault(dice: Dice, component: Component, kind: FaultKind): Fault {
  const testCount = kind === "compile" || kind === "link" ? 0 : dice.chance(0.6) ? 1 : dice.spread(2, 20);
  const tests = Array.from({ length: testCount }, () => anyTest(dice, component));
  return {
    kind,
    component,
    site: {
      className: dice.popular(component.classes),
      functionName: functionName(dice),
      line: dice.integer(20, 3000),
    },
    wording: kind === "mismatch" ? `${word(dice)}.${word(dice)}` : `get${className(dice)}`,
    tests: uniqBy(tests, ({ name }) => name),
    needs: neededTraits(dice, kind),
    mismatchInRelease: dice.chance(0.4),
    rate: 1,
  };
}

export function createBreak(dice: Dice, component: Component, from: number): Break {
  const kind = dice.weighted({ mismatch: 45, compile: 20, assertion: 17, asan: 8, crash: 5, link: 5 });
  const fault = createFault(dice, component, kind);
  const intermittent = fault.tests.length === 1 && dice.chance(0.05);
  // Nobody can build while the tree does not compile, so that is mended soon; a rare failure is noticed late.
  const lifetime = intermittent ? dice.spread(30, 120) : kind === "compile" ? dice.spread(3, 15) : dice.spread(6, 60);
  return { ...fault, cause: "break", rate: intermittent ? 0.5 : 1, from, until: from + Math.round(lifetime) };
}

export function createFlake(dice: Dice, component: Component): Flake {
  const fault = createFault(dice, component, dice.weighted({ mismatch: 80, crash: 20 }));
  return { ...fault, cause: "flake", tests: fault.tests.slice(0, 1), rate: dice.spread(0.0005, 0.01) };
}
