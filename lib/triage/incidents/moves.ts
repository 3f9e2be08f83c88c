import { partition } from "es-toolkit";
import { membersOf } from "./ranges";
import type { Breakage, Keys, Shape, Symptom } from "./types";

export interface Selection {
  signatures: string[];
  tests: string[];
  builderIds: number[];
}

/** A person's merge, or with a selection, their split. */
export interface Move {
  from: number;
  to: number;
  selection: Selection | null;
}

function restrict({ spells, carriedIn, carriedOut, ...rest }: Shape, keep: (breakage: Breakage) => boolean): Shape {
  const kept = spells.map((spell) => spell.filter(keep)).filter((spell) => spell.length > 0);
  return { ...rest, spells: kept, carriedIn: carriedIn.filter(keep), carriedOut: carriedOut.filter(keep) };
}

/** What a selection takes, and what it leaves. */
export function divide(symptoms: Symptom[], selection: Selection, keys: Keys): [Symptom[], Symptom[]] {
  const [signatures, tests] = [new Set(selection.signatures), new Set<string | null>(selection.tests)];
  const named = (id: number): boolean => {
    const key = keys.get(id);
    return key !== undefined && (signatures.has(key.signature) || tests.has(key.test));
  };
  const onNamedBuilder = ({ builderId }: Breakage): boolean => selection.builderIds.includes(builderId);
  const halves = new Map<Shape, [Shape, Shape]>();
  const [taken, left]: [Symptom[], Symptom[]] = [[], []];
  for (const { unit, keyIds, shape } of symptoms) {
    const [there, elsewhere] = halves.get(shape) ?? [
      restrict(shape, onNamedBuilder),
      restrict(shape, (breakage) => !onNamedBuilder(breakage)),
    ];
    halves.set(shape, [there, elsewhere]);
    const [chosen, others] = partition(keyIds, named);
    taken.push({ unit, keyIds: chosen, shape }, { unit, keyIds: others, shape: there });
    left.push({ unit, keyIds: others, shape: elsewhere });
  }
  const shows = ({ keyIds, shape }: Symptom): boolean => keyIds.length > 0 && membersOf(shape).length > 0;
  return [taken.filter(shows), left.filter(shows)];
}

/** What each incident shows, once people's merges and splits are applied, oldest first, to what triage grouped. */
export function applyMoves(grouped: ReadonlyMap<number, Symptom[]>, moves: Move[], keys: Keys): Map<number, Symptom[]> {
  const shown = new Map(grouped);
  for (const { from, to, selection } of moves) {
    if (from === to) continue;
    const symptoms = shown.get(from) ?? [];
    const [taken, left] = selection ? divide(symptoms, selection, keys) : [symptoms, []];
    shown.set(from, left);
    shown.set(to, [...(shown.get(to) ?? []), ...taken]);
  }
  return shown;
}
