const SEPARATOR = " :: ";
const SHARD = /\/\d+\/\d+$/;
/** lit's googletest suites name the binary after a `./`, or in a suite called Unit. */
const IS_UNIT_TEST = /^[^:]*unit[^:]* :: |\/\.\/| :: \.\//i;
const PLATFORM = /-(?:x86_64|i[36]86|aarch64|arm|powerpc|ppc|s390|riscv|mips|sparc|loongarch|hexagon).*/i;

export const isShard = (test: string): boolean =>
  SHARD.test(test) && IS_UNIT_TEST.test(test) && /(?:Tests?|\.exe)\/\d+\/\d+$|\.\/[^/]+\/\d+\/\d+$/.test(test);

/** The name in lit's summary, with the same slashes everywhere. A shard without a case goes by its binary. */
export function stableTestName(test: string, gtestCase?: string): string {
  const name = test.replaceAll("\\", "/");
  if (!IS_UNIT_TEST.test(name)) return name;
  const unsharded = isShard(name) ? name.replace(SHARD, gtestCase ? `/${gtestCase}` : "") : name;
  const portable = unsharded.replace(/\.exe(?=\/|$)/, "");
  return gtestCase ? portable.replace(`/${gtestCase}`, () => `/${gtestCase.replace(".", "/")}`) : portable;
}

/** The test's path in its suite. */
export const testPath = (test: string): string => test.split(SEPARATOR).at(-1) ?? test;

/** What names one test in every configuration: suites carry the target or the library's build in their names. */
export function portableTest(stableTest: string): string {
  const [suite = "", ...rest] = stableTest.split(SEPARATOR);
  if (!rest.length || IS_UNIT_TEST.test(stableTest)) return testPath(stableTest).split(/[./]/).slice(-2).join(".");
  const family = /libc\+\+(?:abi)?|libunwind/.exec(suite)?.[0] ?? suite.replace(PLATFORM, "");
  return `${family}${SEPARATOR}${rest.at(-1)}`;
}
