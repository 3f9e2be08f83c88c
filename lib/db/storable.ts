/** JSON that PostgreSQL accepts: NUL and half a surrogate pair become the replacement character. */
export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  // JSON.stringify escapes both, and leaves whole pairs alone.
  if (!json.includes("\\u")) return json;
  return json.replace(/\\(?:\\|u0000|ud[89a-f][\da-f]{2})/g, (escape) => (escape.length === 2 ? escape : "\uFFFD"));
}
