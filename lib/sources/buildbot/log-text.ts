import type { Http } from "../http";
import { SourceError, unlessMissing } from "../source-error";
import type { Header } from "./header";
import { getLogChunks, type RestLog } from "./rest";

const LINES_PER_PAGE = 10_000;
/** A master puts no limit on a log. Of a longer one, the start and the end are kept. */
export const MAX_LOG_LINES = 5_000_000;
const TAIL_LINES = 1_000_000;

/** `raw` would mix the header with the output, split lines at form feeds and, from 4.0, add lines of its own. */
export async function getLines(http: Http, log: string, offset: number, limit: number): Promise<string[]> {
  const [chunk] = (await unlessMissing(getLogChunks(http, `${log}/contents`, { offset, limit }))) ?? [];
  return chunk?.content ? chunk.content.replace(/\n$/, "").split("\n") : [];
}

/** Drops the letter that names a line's stream, and shows header lines to `header`. */
export function stdioLine(line: string, header: Header): string {
  return line.startsWith("h") ? header.read(line.slice(1)) : line.slice(1);
}

/** A log's lines as the master holds them, a page at a time, or null if it has pruned them. */
export async function logPages(
  http: Http,
  { logid, type, num_lines }: RestLog,
): Promise<AsyncIterable<string[]> | null> {
  if (type === "d") return null;
  const path = `logs/${logid}`;
  const first = num_lines > 0 ? await getLines(http, path, 0, LINES_PER_PAGE) : [];
  if (num_lines > 0 && first.length === 0) return null;
  return (async function* () {
    yield first;
    for (let offset = LINES_PER_PAGE; offset < num_lines; offset += LINES_PER_PAGE) {
      if (offset === MAX_LOG_LINES - TAIL_LINES && num_lines > MAX_LOG_LINES) {
        yield [`${type === "s" ? "h" : ""}[botsheriff left out ${num_lines - MAX_LOG_LINES} lines here]`];
        offset = num_lines - TAIL_LINES;
      }
      const lines = await getLines(http, path, offset, LINES_PER_PAGE);
      if (lines.length === 0) throw new SourceError(`The master's log ${logid} ends before its line ${offset + 1}.`);
      yield lines;
    }
  })();
}
