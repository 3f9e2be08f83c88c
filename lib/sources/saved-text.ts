import { pipeline } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { messageOf, UserError } from "@/lib/errors";

/** A chunk may be overwritten once the next is asked for. */
export type Bytes = AsyncIterable<Uint8Array>;

const HEAD_BYTES = 8192;
/** Mail and HTML are converted whole. */
export const MAX_DOCUMENT_BYTES = 8 * 2 ** 20;

/** The first bytes, and the stream with them still in it. */
export async function peek(bytes: Bytes): Promise<[Buffer, Bytes]> {
  const iterator = bytes[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const next = await iterator.next();
    if (next.done) break;
    taken.push(Buffer.from(next.value));
    size += next.value.length;
  }
  async function* whole(): Bytes {
    yield* taken;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [Buffer.concat(taken).subarray(0, HEAD_BYTES), whole()];
}

export async function* limited(bytes: Bytes, maxBytes: number, what: string): Bytes {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxBytes) throw new UserError("too-large", `${what} is over the limit of ${maxBytes / 2 ** 20} MiB.`);
    yield chunk;
  }
}

const TURN_BYTES = 64 * 1024;

/** In small pieces with pauses between, so that whoever reads them on the server's thread does not hold up the pages. */
export async function* inTurns(bytes: Bytes): Bytes {
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length; start += TURN_BYTES) {
      yield chunk.subarray(start, start + TURN_BYTES);
      await setImmediate();
    }
  }
}

export async function* copied(bytes: Bytes): Bytes {
  for await (const chunk of bytes) yield Buffer.from(chunk);
}

async function* gunzipped(bytes: Bytes): Bytes {
  try {
    yield* pipeline(copied(bytes), createGunzip({ chunkSize: 256 * 1024 }), () => undefined);
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError("invalid", `The gzip data is damaged: ${messageOf(error)}.`);
  }
}

async function* transcoded(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** A file as UTF-8, whether it was compressed or saved by PowerShell. */
export async function asUtf8(file: Bytes): Promise<Bytes> {
  let [head, bytes] = await peek(file);
  if (head.toString("hex", 0, 2) === "1f8b") [head, bytes] = await peek(gunzipped(bytes));
  const encoding = BYTE_ORDER_MARKS[head.toString("hex", 0, 2)];
  return encoding ? transcoded(bytes, encoding) : bytes;
}

const MAIL_START = /^(?:From |[\w-]+: )/;
const MIME_HEADER = /^(?:MIME-Version|Content-Transfer-Encoding): /im;
const HTML_START = /^(?:<!doctype html|<(?:html|head|body|table|div|pre|p|blockquote|meta)[\s>])/im;
/** A log can quote HTML, but only after it has begun to look like a log. */
const LOG_START = /\*{5} TEST '|^FAIL|error: |^\[\d+\/\d+\]|^```/m;

function isHtml(head: string): boolean {
  const start = head.search(HTML_START);
  return (
    (start >= 0 && !LOG_START.test(head.slice(0, start))) || /<br ?\/?>\r?\n.*<br ?\/?>\r?\n/.test(head.slice(0, 2000))
  );
}

/** A piece cut from a page's source, with its entities and without its tags. */
const isEscaped = (head: string): boolean =>
  /&(?:lt|gt|quot|#39|#x27);/.test(head) && !head.includes("<") && !/[^\s>] ?>/.test(head);

async function htmlAsText(html: string): Promise<string> {
  const { convert } = await import("html-to-text");
  return convert(html, {
    wordwrap: false,
    limits: { maxInputLength: MAX_DOCUMENT_BYTES, maxDepth: 200 },
    selectors: [
      { selector: "a", options: { hideLinkHrefIfSameAsText: true, linkBrackets: ["(", ")"] } },
      { selector: "tr", format: "block" },
    ],
  });
}

async function mailAsText(source: Buffer): Promise<string> {
  const { default: PostalMime } = await import("postal-mime");
  const { text, html, attachments } = await PostalMime.parse(source, { attachmentEncoding: "utf8" });
  const logs = attachments
    .filter(({ mimeType }) => mimeType.startsWith("text/"))
    .map(({ content }) => (typeof content === "string" ? content : ""));
  return [text ?? (await htmlAsText(html ?? "")), ...logs].join("\n");
}

function converterFor(head: string): ((document: Buffer) => Promise<string>) | undefined {
  if (MAIL_START.test(head) && MIME_HEADER.test(head.split(/\r?\n\r?\n/)[0] ?? "")) return mailAsText;
  if (isHtml(head)) return (document) => htmlAsText(document.toString());
  if (isEscaped(head)) return async (document) => (await import("entities")).decodeHTMLStrict(document.toString());
  return undefined;
}

/** The text of a log as people save or paste it: also inside a mail or a web page. Plain logs pass through as a stream. */
export async function* savedText(file: Bytes): Bytes {
  const [head, bytes] = await peek(await asUtf8(file));
  const convert = converterFor(head.toString().replace(/^\uFEFF/, ""));
  if (!convert) {
    yield* bytes;
    return;
  }
  const chunks: Uint8Array[] = [];
  for await (const chunk of limited(bytes, MAX_DOCUMENT_BYTES, "The mail or web page")) chunks.push(Buffer.from(chunk));
  yield Buffer.from(await convert(Buffer.concat(chunks)));
}
