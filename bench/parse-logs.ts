const STARS = "*".repeat(20);
const SOURCE = "/home/bot/build/llvm-project/llvm";
const FOLDERS = ["CodeGen/X86", "Transforms/InstCombine", "Analysis/MemorySSA", "DebugInfo", "tools/llvm-objdump"];
const WORDS = [
  "alias",
  "error",
  "fold",
  "frame",
  "legalize",
  "memory",
  "pointer",
  "select",
  "stack",
  "vector",
  "widen",
];
const PIECE_BYTES = 2 ** 20;

const pick = (items: string[], n: number): string => items[n % items.length] ?? "";
const testName = (n: number): string => `LLVM :: ${pick(FOLDERS, n)}/${pick(WORDS, n)}-${pick(WORDS, n >> 2)}-${n}.ll`;

function stack(n: number, head: (index: number) => string): string[] {
  const type = "llvm::DenseMap<llvm::Value*, std::pair<llvm::Instruction*, llvm::SmallVector<llvm::StringRef, 4u>>>";
  return Array.from({ length: 40 }, (_, index) => {
    const name =
      index % 3 ? `llvm::Pass${n}::run${index}(llvm::Function&, bool)` : `${type}::lookup(${type} const&) const`;
    return `${head(index)} ${name} ${SOURCE}/lib/${pick(FOLDERS, index)}/Pass${n}.cpp:${index + 20}:7`;
  });
}

const CAUSES: ((n: number) => string[])[] = [
  (n) => [
    `${SOURCE}/test/${n}.ll:9:10: error: CHECK: expected string not found in input`,
    ...["; CHECK: ret", "         ^", "Input was:", "<<<<<<"],
    ...WORDS.map((word, line) => `     ${line + 1}: ${word}`),
    ">>>>>>",
  ],
  (n) => [
    `llc: ${SOURCE}/lib/IR/Pass${n}.cpp:9: void f(): Assertion \`N' failed.`,
    "Stack dump:",
    ...stack(n, (index) => `#${index} 0x00005f268f89e7c0`),
  ],
  (n) => [
    "==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x50c000004a28",
    ...["READ of size 8", "freed by thread T0 here:"].flatMap((title) => [
      title,
      ...stack(n, (index) => `    #${index} 0x5f268f89e7c0 in`),
    ]),
  ],
];

function failingTest(n: number): string {
  const head = [
    `FAIL: ${testName(n)} (${n} of 999999)`,
    `${STARS} TEST '${testName(n)}' FAILED ${STARS}`,
    "Exit Code: 1",
    "",
  ];
  const run = ["Command Output (stderr):", "--", `RUN: at line 1: llc ${SOURCE}/test/${n}.ll`];
  return [...head, ...run, ...(CAUSES[n % CAUSES.length]?.(n) ?? []), "", "--", "", STARS, ""].join("\n");
}

function greenLine(n: number): string {
  const object = `lib/${pick(FOLDERS, n)}/CMakeFiles/LLVM.dir/${pick(WORDS, n)}${n}.cpp.o`;
  if (n % 4 === 0) return `[${n}/999999] Building CXX object ${object}\n`;
  return `${n % 251 ? "PASS" : "XFAIL"}: ${testName(n)} (${n} of 999999)\n`;
}

/** A build and a test run of about this size, with the failures spread evenly through it. */
export function* botLog(megabytes: number, failures: number): Iterable<string> {
  const bytes = megabytes * 1e6;
  let [written, failed, piece] = [0, 0, ""];
  for (let n = 0; written < bytes || failed < failures; n++) {
    const isDue = failed < failures && written >= (failed * bytes) / failures;
    const text = isDue ? failingTest(failed++) : greenLine(n);
    written += text.length;
    piece += text;
    if (piece.length < PIECE_BYTES) continue;
    yield piece;
    piece = "";
  }
  yield piece;
}

function* repeated(text: string | Buffer, megabytes: number): Iterable<Buffer> {
  const piece = Buffer.alloc(1e6, text);
  for (let count = 0; count < megabytes; count++) yield piece;
}

const NOISE = Buffer.from(Array.from({ length: 99_991 }, (_, n) => Math.imul(n, n * 0x9e3779b1) >>> 24));

/** Each takes a share of its full size. */
export const HOSTILE_LOGS: Record<string, (share: number) => Iterable<string | Buffer>> = {
  "a 50 MB line": (share) => repeated("a.c:1:1: error: Assertion `", 50 * share),
  "50 MB of binary bytes": (share) => repeated(NOISE, 50 * share),
  "50 MB in a test that is cut off": (share) => [
    `${STARS} TEST 'S :: a' FAILED ${STARS}\n`,
    ...repeated("#1 0x00005f26 f<g<(\n", 50 * share),
  ],
  "20,000 failing tests": (share) => botLog(0, 20_000 * share),
};
