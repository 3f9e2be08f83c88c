import { z } from "zod";
import type { Breakage, Shape, Symptom } from "./types";

const ids = z.array(z.number());

/** Symptoms as they are stored: each shape once, with its breakages' ids. */
export const packedSchema = z.array(
  z.object({
    shape: z.object({
      kind: z.enum(["steady", "intermittent", "machine"]),
      spells: z.array(ids),
      carriedIn: ids,
      carriedOut: ids,
      relapse: z.boolean().default(false),
    }),
    symptoms: z.array(z.tuple([z.string(), ids])),
  }),
);

export type Packed = z.infer<typeof packedSchema>;

const idsOf = (breakages: Breakage[]): number[] => breakages.map(({ id }) => id).sort((a, b) => a - b);

function packShape({ kind, spells, carriedIn, carriedOut, relapse }: Shape): Packed[number]["shape"] {
  return { kind, spells: spells.map(idsOf), carriedIn: idsOf(carriedIn), carriedOut: idsOf(carriedOut), relapse };
}

const identities = new WeakMap<Shape, string>();

/** Equal for equal shapes. */
export function shapeIdentity(shape: Shape): string {
  const identity = identities.get(shape) ?? JSON.stringify(packShape(shape));
  identities.set(shape, identity);
  return identity;
}

export function sameSymptom(a: Symptom, b: Symptom): boolean {
  return a.unit === b.unit && a.keyIds.join() === b.keyIds.join() && shapeIdentity(a.shape) === shapeIdentity(b.shape);
}

export function pack(symptoms: Symptom[]): Packed {
  const packed = new Map<string, Packed[number]>();
  for (const { unit, keyIds, shape } of symptoms) {
    const entry = packed.get(shapeIdentity(shape)) ?? { shape: packShape(shape), symptoms: [] };
    packed.set(shapeIdentity(shape), entry);
    entry.symptoms.push([unit, keyIds]);
  }
  return [...packed.values()];
}

export const packedBreakageIds = (packed: Packed): number[] =>
  packed.flatMap(({ shape }) => [...shape.spells.flat(), ...shape.carriedIn]);

/** Breakages that are gone, with their builder, are left out. */
export function unpack(packed: Packed, breakages: ReadonlyMap<number, Breakage>): Symptom[] {
  const find = (some: number[]): Breakage[] => some.flatMap((id) => breakages.get(id) ?? []);
  return packed.flatMap(({ shape: { spells, carriedIn, carriedOut, ...rest }, symptoms }) => {
    const shape = { ...rest, spells: spells.map(find), carriedIn: find(carriedIn), carriedOut: find(carriedOut) };
    return symptoms.map(([unit, keyIds]) => ({ unit, keyIds, shape }));
  });
}
