/** JSON that PostgreSQL accepts: NUL and half a surrogate pair become the replacement character. */
export function storableJson(value: unknown): string {
  // JSON.stringify escapes both, and leaves whole pairs alone.
  return JSON.stringify(value).replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (escape) =>
    escape.length === 2 ? escape : "\uFFFD",
  );
}
