import { groupBy, uniq } from "es-toolkit";
import { verifiedCulprits } from "@/lib/db/bisections/verified";
import { decisionsInForce, kinOf } from "@/lib/db/incidents/grouped";
import type { Findings } from "@/lib/db/incidents/write";
import { rulingsOf } from "@/lib/triage/incidents/decisions";
import { breakagesOf } from "@/lib/triage/incidents/leads";
import { applyMoves, type Move } from "@/lib/triage/incidents/moves";
import { describe } from "./describe";
import type { Named } from "./naming";
import type { Pass } from "./pass";
import type { Incidents } from "./working-set";

type Views = Pick<Findings, "shown" | "hidden" | "withdrawn">;

function follow(id: number, next: ReadonlyMap<number, number>): number {
  const passed = new Set<number>();
  let current = id;
  for (let to = next.get(current); to !== undefined && !passed.has(to); to = next.get(current)) {
    passed.add(current);
    current = to;
  }
  return current;
}

/** Where the id of an incident that people have emptied leads: where its failures went, or else where they were to come from. */
function redirectOf(id: number, moves: Move[], shows: (id: number) => boolean): number | undefined {
  const onwards = new Map(moves.map(({ from, to }) => [from, to]));
  const backwards = new Map(moves.map(({ from, to }) => [to, from]));
  for (const next of [onwards, backwards]) {
    const end = follow(id, new Map([...next].filter(([from]) => !shows(from))));
    if (shows(end)) return end;
  }
  return undefined;
}

/** Applies people's decisions to the incidents that changed or are dirty, and to those tied to them, and describes each. */
export async function viewsOf(
  pass: Pass,
  incidents: Incidents,
  named: Named,
  dirty: number[],
  loud: ReadonlySet<number>,
): Promise<Views> {
  const { db } = pass.context;
  const kin = await kinOf(db, uniq([...named.symptoms.keys(), ...dirty]));
  const joined = kin.flatMap(({ id, absorbedBy }) =>
    absorbedBy === null || named.symptoms.has(id) ? [] : [[id, absorbedBy] as const],
  );
  const absorbedBy = new Map([...joined, ...named.absorbedBy]);
  const ids = kin.map(({ id }) => id);
  const stored = await incidents.load(ids.filter((id) => !absorbedBy.has(id) && !named.symptoms.has(id)));
  const grouped = new Map([
    ...stored.filter(({ frozen }) => !frozen).map(({ id, symptoms }) => [id, symptoms] as const),
    ...named.symptoms,
  ]);
  for (const id of absorbedBy.keys()) grouped.delete(id);

  const decisions = await decisionsInForce(db, ids);
  const moves = decisions
    .flatMap(({ incidentId, targetId, choice }): Move | [] =>
      targetId === null
        ? []
        : {
            from: follow(incidentId, absorbedBy),
            to: follow(targetId, absorbedBy),
            selection: choice.kind === "split" ? choice : null,
          },
    )
    .filter(({ from, to }) => from !== to && grouped.has(from) && grouped.has(to));
  const moved = applyMoves(grouped, moves, pass.keys);
  const shows = (id: number): boolean => breakagesOf(moved.get(id) ?? []).length > 0;
  const emptied = [...moved.keys()].filter((id) => !shows(id)).map((id) => ({ id, to: redirectOf(id, moves, shows) }));
  const merged = new Map(emptied.flatMap(({ id, to }) => (to === undefined ? [] : [[id, to] as const])));
  const views: Views = {
    shown: [],
    hidden: [
      ...[...named.absorbedBy].map(([id, mergedIntoId]) => ({ id, mergedIntoId, absorbed: true })),
      ...[...merged].map(([id, mergedIntoId]) => ({ id, mergedIntoId, absorbed: false })),
    ],
    withdrawn: emptied.filter(({ to }) => to === undefined).map(({ id }) => id),
  };

  const redirects = new Map([...absorbedBy, ...merged]);
  const families = groupBy(ids, (id) => follow(id, redirects));
  const verified = await verifiedCulprits(db, ids);
  for (const [id, symptoms] of moved) {
    if (!shows(id)) continue;
    const family = families[id] ?? [id];
    const description = await describe(pass, {
      symptoms,
      rulings: rulingsOf(decisions.filter(({ incidentId }) => family.includes(incidentId))),
      verified: [id, ...family].map((member) => verified.get(member)?.sha).find(Boolean) ?? null,
    });
    if (!description) continue;
    const sources = [
      ...(named.sources.get(id) ?? []),
      ...family,
      ...moves.filter(({ to }) => to === id).map(({ from }) => from),
    ];
    const isLoud =
      description.breakageIds.some((one) => loud.has(one)) || family.some((member) => incidents.byId.get(member)?.loud);
    views.shown.push({ ...description, id, sources: uniq(sources), loud: isLoud });
  }
  return views;
}
