import { z } from "zod";

export const noInput = z.object({});
export const done = z.object({ ok: z.literal(true) });
export const rawResponse = z.custom<Response>((value) => value instanceof Response);

/** A whole number from a path, a query or JSON, within PostgreSQL's `integer`. */
export const integer = z.coerce
  .number<number>()
  .int()
  .min(0)
  .max(2 ** 31 - 1);
export const byId = z.object({ id: integer });

/** A boolean from a query or JSON. */
export const flag = z.union([z.boolean(), z.stringbool()]);

/** Text that PostgreSQL can store. */
export const text = (maxLength: number) =>
  z
    .string()
    .max(maxLength)
    .refine((value) => !value.includes("\0"), "must not contain a NUL character");

/** A handler may give a Date; callers get ISO 8601. */
export const timestamp = z.union([z.date().transform((date) => date.toISOString()), z.string()]).pipe(z.iso.datetime());

/** Spread into a list's input. `cursor` is the `next` of the page before. */
export const paging = { limit: integer.min(1).max(500).default(50), cursor: text(200).optional() };

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** Makes a page from up to `limit + 1` rows: the spare one shows that more follow. */
export function toPage<Row>(
  rows: Row[],
  limit: number,
  cursorOf: (last: Row) => string | number,
): { items: Row[]; next: string | null } {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? String(cursorOf(last)) : null };
}
