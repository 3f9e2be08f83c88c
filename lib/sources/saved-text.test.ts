import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { copied, savedText } from "./saved-text";

const LOG = 'a.cpp:3:1: error: no member named ‘size’ in "A<int>" & B\n    a.size();\n      ^';
const ESCAPED = LOG.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
const utf16 = Buffer.from(`\uFEFF${LOG}`, "utf16le");
const mail = (type, encoding, body) =>
  `From: buildbot@example.com\r\nMIME-Version: 1.0\r\nContent-Type: ${type}; charset=utf-8\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${body}`;

/** A few bytes at a time, through one buffer. */
async function* trickle(file) {
  const [bytes, buffer] = [Buffer.from(file), Buffer.alloc(7)];
  for (let start = 0; start < bytes.length; start += 7) yield buffer.subarray(0, bytes.copy(buffer, 0, start));
}
const read = async (file) => (await text(copied(savedText(trickle(file))))).replaceAll("\xa0", " ").trim();

test.each([
  ["plain text", LOG],
  ["gzip", gzipSync(LOG)],
  ["UTF-16", utf16],
  ["big-endian UTF-16", Buffer.from(utf16).swap16()],
  ["UTF-16 in gzip", gzipSync(utf16)],
  ["a page with <pre>", `<html><head><style>p{}</style></head><body><pre>${ESCAPED}</pre></body></html>`],
  ["HTML with <br>", `<div dir="ltr">${ESCAPED.replaceAll("  ", "&nbsp;&nbsp;").replaceAll("\n", "<br>")}</div>`],
  ["entities without tags", ESCAPED],
  ["a base64 mail", mail("text/plain", "base64", Buffer.from(LOG).toString("base64"))],
  [
    "a quoted-printable HTML mail",
    mail("text/html", "quoted-printable", `<pre>${ESCAPED.replace("‘", "=E2=80=\r\n=98")}</pre>`),
  ],
])("%s gives the log", async (_, file) => expect(await read(file)).toBe(LOG));

test.each([
  ["FAIL: S :: html.test (1 of 1)\n<html>\n<b>&lt;</b>"],
  ["<details>\n<summary>log</summary>\n\n```\n<stdin>:1: note\n```"],
  ["Note: Google Test filter = A.B\n\nMIME-Version: 1.0"],
])("%j is left as it is", async (file) => expect(await read(file)).toBe(file));

test("a long gzip file is read whole", async () => {
  const long = Array.from({ length: 9000 }, (_, n) => (n * 2654435761).toString(36)).join("\n");
  expect(await read(gzipSync(long))).toBe(long);
});
