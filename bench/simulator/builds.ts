import type { Builder } from "./builders";
import { at, type Dice } from "./dice";
import type { Break, Flake } from "./faults";
import type { History } from "./history";

export type Outage = "lost-worker" | "full-disk" | "out-of-memory" | "failed-fetch";

export interface Build {
  builder: Builder;
  number: number;
  worker: string;
  position: number;
  /** In milliseconds. */
  start: number;
  end: number;
  outage: Outage | null;
  /** A fault that stops the build stands alone. */
  faults: (Break | Flake)[];
}

const OUTAGE_RATE = 0.003;

export const stopsTheBuild = ({ tests }: Break | Flake): boolean => tests.length === 0;

function shows(dice: Dice, { traits, projects }: Builder, fault: Break | Flake): boolean {
  if (!projects.includes(fault.component.project) || !fault.needs.every((trait) => traits.includes(trait)))
    return false;
  if (fault.kind === "assertion" && !traits.includes("asserts") && !fault.mismatchInRelease) return false;
  return dice.chance(fault.rate);
}

interface Landing {
  position: number;
  time: number;
  projects: string[];
}

/** Which commits a builder builds, and when. It is started only by commits to its own projects. */
function* schedule(
  dice: Dice,
  builder: Builder,
  landings: Landing[],
): Generator<Pick<Build, "position" | "start" | "end">> {
  const wanted = landings.filter(
    ({ position, projects }) => position === 0 || builder.projects.some((project) => projects.includes(project)),
  );
  for (let next = 0, free = 0; next < wanted.length; next++) {
    while (!builder.everyCommit && (wanted[next + 1]?.time ?? Infinity) <= free) next++;
    const { position, time } = at(wanted, next);
    const start = Math.max(time + 60_000, builder.everyCommit ? 0 : free);
    free = start + Math.ceil(builder.minutes * 60 * dice.spread(0.7, 1.4)) * 1000;
    yield { position, start, end: free };
  }
}

function breaksByPosition({ commits, breaks }: History): Break[][] {
  const present = commits.map((): Break[] => []);
  for (const fault of breaks) for (const list of present.slice(fault.from, fault.until)) list.push(fault);
  return present;
}

/** Every build of the fleet, in the order in which they end. */
export function createBuilds(dice: Dice, builders: Builder[], history: History, flakes: Flake[]): Build[] {
  const present = breaksByPosition(history);
  const landings = history.commits.map(({ files, time }, position) => ({
    position,
    time: time.getTime(),
    projects: files.map(({ path }) => path.slice(0, path.indexOf("/"))),
  }));
  const builds = builders.flatMap((builder) => {
    const sick = new Map<string, { outage: Outage; left: number }>();
    return Array.from(schedule(dice, builder, landings), ({ position, start, end }, index): Build => {
      const worker = dice.pick(builder.workers);
      if (dice.chance(OUTAGE_RATE)) {
        const outage = dice.weighted<Outage>({
          "lost-worker": 5,
          "full-disk": 2,
          "out-of-memory": 1,
          "failed-fetch": 2,
        });
        sick.set(worker, { outage, left: Math.floor(dice.spread(1, 6)) });
      }
      const illness = sick.get(worker);
      const outage = illness && illness.left-- > 0 ? illness.outage : null;
      const shown = outage ? [] : [...at(present, position), ...flakes].filter((fault) => shows(dice, builder, fault));
      const stopper = shown.find(stopsTheBuild);
      return { position, start, end, builder, number: index + 1, worker, outage, faults: stopper ? [stopper] : shown };
    });
  });
  return builds.sort((a, b) => a.end - b.end);
}
