import { unescape } from "node:querystring";

export interface Page {
  /** The path of the server itself, without a slash at its end. */
  root: string;
  /** The folders and the job. */
  names: string[];
  number: number | null;
}

/** Views only group jobs, so a job has one page whichever view it is reached through. */
export function readPage({ pathname }: URL): Page {
  const segments = pathname.split("/").filter(Boolean);
  const start = segments.findIndex((segment) => /^(?:job|view|api|computer|blue|manage)$/.test(segment));
  const root = segments.slice(0, start < 0 ? undefined : start);
  const names: string[] = [];
  let next = root.length;
  for (; /^(?:job|view)$/.test(segments[next] ?? "") && next + 1 < segments.length; next += 2) {
    if (segments[next] === "job") names.push(unescape(segments[next + 1] ?? ""));
  }
  const number = /^\d{1,9}$/.test(segments[next] ?? "") ? Number(segments[next]) : null;
  return { root: root.map((segment) => `/${segment}`).join(""), names, number };
}
