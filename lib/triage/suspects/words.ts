/** English, and what compilers and test runners print whatever went wrong. */
const NOISE = new Set(
  `a about after all also an and any are as at be because been before but by can cannot could did do does for from had
  has have here if in into is it its may more must new no not now of on one only or other our out should so some such
  than that the their then there these this to too up us use used using was we were what when where which while will
  with without would you add fix make remove support change update patch review reviews revision differential summary
  reviewed reviewers subscribers https http org com github pull nfc
  assert assertion bin build bot buildbot cc check clang cpp const error exe expected fail failed failure fatal file
  found h include input lib line ll llvm note py run source src std stdin test tests tmp txt unittests unsigned void
  warning werror int bool char scanning possible intended anonymous namespace packages lldbsuite code gen`.split(/\s+/),
);

/** Names that LLVM uses for one thing. */
const SAME_AS = new Map(
  Object.entries({
    addresssanitizer: "asan",
    memorysanitizer: "msan",
    threadsanitizer: "tsan",
    leaksanitizer: "lsan",
    dataflowsanitizer: "dfsan",
    undefinedbehavior: "ubsan",
    ppc: "powerpc",
    ppc64: "powerpc",
    arm64: "aarch64",
    thumb: "arm",
    thumb2: "arm",
    r600: "amdgpu",
    amdgcn: "amdgpu",
    wasm: "webassembly",
    i386: "x86",
    i686: "x86",
    dbg: "debug",
    dwarf: "debug",
    cov: "coverage",
    gcov: "coverage",
    omp: "openmp",
    objective: "objc",
    win: "windows",
    win64: "windows",
    mingw: "windows",
    win32: "windows",
    msvc: "windows",
    macos: "darwin",
    macosx: "darwin",
    osx: "darwin",
    scev: "scalarevolution",
    lsr: "strengthreduce",
    vfs: "virtualfile",
    dtor: "destructor",
    ctor: "constructor",
    attr: "attribute",
    attrs: "attribute",
    asm: "assembly",
    eh: "exception",
  }),
);

const NAME = /[a-z][\w-]*/gi;
const PART = /[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*/g;
const ENDING = /(?:ations?|ions?|ings?|ers?|ors?|ed|es|e|s)$/;
const LONGEST_NAME = 100;

function stem(word: string): string {
  const known = SAME_AS.get(word) ?? word;
  const cut = known.replace(ENDING, "");
  return cut.length >= 3 ? cut : known;
}

/** A name's parts, and each joined to the one before, so that `InstCombine` meets `instcombine` and `inst-combine`. */
function wordsOfName(name: string): [string, string][] {
  const words: [string, string][] = [];
  let before = "";
  for (const part of name.slice(0, LONGEST_NAME).match(PART) ?? []) {
    for (const spelling of before ? [part, before + part] : [part]) {
      const word = spelling.toLowerCase();
      if (word.length > 1 && !NOISE.has(word)) words.push([stem(word), spelling]);
    }
    before = part;
  }
  return words;
}

/** Words that turn up all over a compiler, however rare they happen to be in one range. */
const EVERYDAY = new Set(
  `access address allow analysis argument base basic block bug call case class code command common compile compiler
  constant context convert create data decl declaration default define definition emit empty end entry expr expression
  flag function generic get global handle header impl implement index info init inst instruction internal invalid
  kind lang language list load local long member memory method misc mode module multiple name node number object op
  operand operator option output pass path pointer print process program read record ref reference register require
  result return select set simple size static store string struct symbol system table target template transform type
  undefined unit util val value var variable version write`
    .split(/\s+/)
    .map(stem),
);

/** From 0 to 1: how much it would tell if only one commit shared this stem. */
export function specificity(word: string): number {
  return EVERYDAY.has(word) ? 0.5 : word.length <= 2 ? 0.5 : 1;
}

/** Stems, each with a spelling that the text uses. */
export type Words = Map<string, string>;

export function wordsIn(text: string): Words {
  return new Map((text.match(NAME) ?? []).flatMap(wordsOfName));
}

/** For each stem, the texts that hold it, as bits. */
export type WordPlaces = Map<string, number>;

/** Gives a function that finds the words of a commit's texts. It remembers names, which repeat from commit to commit. */
export function createWordPlacer(): (texts: string[]) => WordPlaces {
  const known = new Map<string, string[]>();
  return (texts) => {
    const places: WordPlaces = new Map();
    texts.forEach((text, index) => {
      for (const name of text.match(NAME) ?? []) {
        let stems = known.get(name);
        if (!stems) known.set(name, (stems = wordsOfName(name).map((word) => word[0])));
        for (const word of stems) places.set(word, (places.get(word) ?? 0) | (1 << index));
      }
    });
    return places;
  };
}

const CAMEL_OR_SNAKE = /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]/;

/** Names of several parts, such as `getOverrider` or `raw_ostream`: prose does not hold them by chance. */
export function identifiersIn(text: string): Set<string> {
  return new Set((text.match(/\w{5,100}/g) ?? []).filter((name) => CAMEL_OR_SNAKE.test(name)));
}
