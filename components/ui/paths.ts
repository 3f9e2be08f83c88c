const query = (fields: Record<string, string>) => new URLSearchParams(fields).toString();

export const paths = {
  incident: (id: number) => `/incidents/${id}`,
  bot: (id: number) => `/bots/${id}`,
  build: (id: number) => `/builds/${id}`,
  log: (id: number, line?: number | null) => `/logs/${id}${line ? `#L${line}` : ""}`,
  commit: (revision: string) => `/commits/${encodeURIComponent(revision)}`,
  file: (rev: string, path: string, line?: number | null) =>
    `/files?${query({ rev, path })}${line ? `&line=${line}` : ""}`,
  author: (author: string) => `/commits?${query({ author })}`,
  test: (name: string) => `/tests?${query({ name })}`,
  search: (q: string) => `/search?${query({ q })}`,
};
