import { leadsOn, redact } from "./redact";

const BLOCK_CHARACTERS = 256 * 1024;
export const MAX_LINE_CHARACTERS = 1024 * 1024;
const CUT_MARK = " [the rest of this line was cut]";
const MAX_HELD_LINES = 500;

type Pieces = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

async function* linesOf(pieces: Pieces): AsyncIterable<string[]> {
  const decoder = new TextDecoder();
  const bounded = (line: string): string =>
    line.length > MAX_LINE_CHARACTERS ? line.slice(0, MAX_LINE_CHARACTERS) + CUT_MARK : line;
  let unfinished = "";
  for await (const piece of pieces) {
    const lines = (typeof piece === "string" ? piece : decoder.decode(piece, { stream: true })).split("\n");
    lines[0] = unfinished.length > MAX_LINE_CHARACTERS ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield lines.map(bounded);
  }
  unfinished += decoder.decode();
  if (unfinished) yield [bounded(unfinished)];
}

export interface LogBlock {
  /** Each line ends in a newline. */
  text: string;
  lineCount: number;
}

/** Regroups a log into redacted blocks of whole lines. They are the same wherever the pieces were cut. */
export async function* logBlocks(pieces: Pieces): AsyncIterable<LogBlock> {
  const toBlock = (lines: string[]): LogBlock => ({ text: redact(`${lines.join("\n")}\n`), lineCount: lines.length });
  let block: string[] = [];
  let size = 0;
  let held = 0;
  for await (const lines of linesOf(pieces)) {
    for (const line of lines) {
      block.push(line);
      size += line.length + 1;
      if (size < BLOCK_CHARACTERS) continue;
      if (size < 16 * BLOCK_CHARACTERS && held++ < MAX_HELD_LINES && leadsOn(line)) continue;
      yield toBlock(block);
      [block, size, held] = [[], 0, 0];
    }
  }
  if (block.length > 0) yield toBlock(block);
}
