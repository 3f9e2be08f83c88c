import { createHash } from "node:crypto";

// A patch id is the sum of a hash of each added line, less that of each removed one, ignoring white space. So it does
// not depend on context or on how a diff aligns lines; a revert's id is the negative, and a series' id is the sum.

const DIGITS = 12;
const MODULUS = 16 ** DIGITS;

const wrap = (sum: number): number => ((sum % MODULUS) + MODULUS) % MODULUS;
const format = (sum: number): string | null => (wrap(sum) ? wrap(sum).toString(16).padStart(DIGITS, "0") : null);

export class PatchIdBuilder {
  private sum = 0;

  add(path: string, line: string, sign: 1 | -1): void {
    const text = line.replace(/\s+/g, "");
    if (!text) return;
    const digest = createHash("sha1").update(`${path}\n${text}`).digest();
    this.sum = wrap(this.sum + sign * digest.readUIntBE(0, DIGITS / 2));
  }

  /** Null for a patch that only moves lines or changes white space. */
  get id(): string | null {
    return format(this.sum);
  }
}

/** The id of the patch that undoes all of these. */
export function inversePatchId(...ids: string[]): string | null {
  return format(ids.reduce((sum, id) => wrap(sum - Number.parseInt(id, 16)), 0));
}
