import { isEqual, pick } from "es-toolkit";
import { UserError } from "@/lib/errors";
import type { Row } from "./recording";

/** Null comes first. */
function compare(left: unknown, right: unknown): number {
  if (left === null || right === null) return Number(right === null) - Number(left === null);
  if (typeof left === "string" && typeof right === "string") return Number(left > right) - Number(left < right);
  return Number(left) - Number(right);
}

type Operator = (value: unknown, operands: unknown[]) => boolean;

const anyOf: Operator = (value, operands) => operands.some((operand) => isEqual(value, operand));
const ordered =
  (holds: (comparison: number) => boolean): Operator =>
  (value, [operand]) =>
    value !== null && holds(compare(value, operand));

const OPERATORS: Record<string, Operator> = {
  eq: anyOf,
  in: anyOf,
  ne: (value, operands) => !anyOf(value, operands),
  lt: ordered((comparison) => comparison < 0),
  le: ordered((comparison) => comparison <= 0),
  gt: ordered((comparison) => comparison > 0),
  ge: ordered((comparison) => comparison >= 0),
  contains: (value, operands) =>
    operands.some((operand) => (Array.isArray(value) || typeof value === "string") && value.includes(String(operand))),
};

const NOT_FILTERS = ["field", "limit", "offset", "order", "property"];

export function wholeNumber(text: string, what: string): number {
  if (!/^-?\d+$/.test(text)) throw new UserError("invalid", `invalid ${what}`);
  return Number(text);
}

/** Reads a filter's value as the type that the field has in `sample`. */
function operandOf(text: string, sample: unknown, name: string): unknown {
  if (typeof sample === "boolean") return ["true", "1", "on", "yes"].includes(text.toLowerCase());
  return typeof sample === "number" ? wholeNumber(text, `filter value for ${name}`) : text;
}

function withProperties(row: Row, wanted: string[]): Row {
  if (!("buildrequestid" in row && "number" in row) || wanted.includes("*")) return row;
  return { ...row, properties: pick(row.properties as Row, wanted) };
}

export interface Selection {
  rows: Row[];
  /** How many passed the filters. */
  total: number;
}

/** Filters, orders, pages and trims `rows` as Buildbot does. `all` is their collection, which tells the fields' types. */
export function select(rows: Row[], query: URLSearchParams, all: Row[]): Selection {
  const fields = query.getAll("field");
  function known(field: string): string {
    if (all[0] && !(field in all[0])) throw new UserError("invalid", `no such field '${field}'`);
    if (fields.length > 0 && !fields.includes(field)) throw new UserError("invalid", `'${field}' is not selected`);
    return field;
  }
  fields.forEach(known);

  const filters = [...new Set(query.keys())]
    .filter((name) => !NOT_FILTERS.includes(name))
    .map((name) => {
      const [field = "", operator = "eq"] = name.split("__");
      const sample = all.find((row) => row[known(field)] !== null)?.[field];
      const operands = query.getAll(name).map((text) => operandOf(text, sample, name));
      return (row: Row) => OPERATORS[operator]?.(row[field], operands) ?? true;
    });
  const order = query.getAll("order").map((key) => {
    const field = known(key.replace(/^-/, ""));
    return (left: Row, right: Row) => compare(left[field], right[field]) * (key === field ? 1 : -1);
  });

  const matching = rows
    .filter((row) => filters.every((passes) => passes(row)))
    .sort((left, right) => order.reduce((result, by) => result || by(left, right), 0));
  const offset = wholeNumber(query.get("offset") ?? "0", "offset");
  const limit = wholeNumber(query.get("limit") ?? String(matching.length), "limit");
  const page = matching.slice(offset, offset + limit).map((row) => withProperties(row, query.getAll("property")));
  return { rows: fields.length > 0 ? page.map((row) => pick(row, fields)) : page, total: matching.length };
}
