import { describe, expect, it } from "vitest";
import { getFailureReproduction } from "@/lib/api/reproduction";
import { storeBuilds, storeDetails } from "@/lib/db/builds";
import { storeLog } from "@/lib/db/logs";
import { ensureRepositoryWithoutGit } from "@/lib/db/repositories";
import { instancePerTest } from "@/lib/testing/instance";

const instance = instancePerTest();
const REVISION = "0123456789abcdef0123456789abcdef01234567";
const LLVM = "https://github.com/llvm/llvm-project.git";

const ran = (name, directory, argv, more = {}) => ({
  name,
  result: "success",
  command: { argv, directory, environment: {}, cutOff: false, ...more },
});

/** Stores a build whose last step failed with `log`, and asks how to reproduce its first failure. */
async function reproductionOf(builder, steps, log, { number = 1, facts = {} } = {}) {
  const { db, api, finishWork } = instance;
  const { id: repositoryId } = await ensureRepositoryWithoutGit(db, "llvm");
  await db.repository.update({ where: { id: repositoryId }, data: { webUrl: LLVM } });
  const data = { name: "bots", kind: "upload", repositoryId, branch: "main" };
  const source = await db.source.upsert({ where: { name: "bots" }, create: data, update: {} });
  const startedAt = new Date(number * 1000);
  const build = { builder, number, startedAt, finishedAt: startedAt, result: "failure", revision: REVISION, facts };
  const [{ id }] = await storeBuilds(db, source, [build]);
  await storeLog(db, id, { stepNumber: steps.length - 1, name: "stdio", text: [log] });
  const numbered = steps.map((step, index) => ({ ...step, number: index }));
  numbered.at(-1).result = "failure";
  await storeDetails(db, id, { steps: numbered });
  await finishWork();
  const failure = await db.failure.findFirstOrThrow({ where: { buildId: id }, orderBy: { id: "desc" } });
  const reproduction = await api(getFailureReproduction, { id: failure.id });
  const shown = reproduction.commands.slice(2, 2 + reproduction.recipe.steps.length);
  return { ...reproduction, lines: shown.map(({ text }) => text.replace(/ [\\`]\n {2}/g, " ").split("\nif")[0]) };
}

const litFailure = (test, command, output = "error: something is wrong") => `FAIL: ${test} (1 of 2)
******************** TEST '${test}' FAILED ********************
Exit Code: 1

Command Output (stderr):
--
RUN: at line 2: ${command}
+ cd /b/elsewhere
+ cmake -G Ninja /b/a-test-that-runs-cmake
${output}

--

********************
`;

const CONFIGURE = ["cmake", "-G", "Ninja", "../llvm-project/llvm", "-DLLVM_ENABLE_PROJECTS=clang;lld"];
const unified = (options = [], more = {}) => [
  ran("cmake-configure", "/b/w/build", [...CONFIGURE, ...options], more),
  ran("test-build-unified-tree-check-all", "/b/w/build", ["ninja", "check-all", "-j64"], more),
];
const OPT =
  "/b/w/build/bin/opt -passes='default<O2>' < /b/w/llvm-project/llvm/test/Other/a.ll 2>&1 | /b/w/build/bin/FileCheck /b/w/llvm-project/llvm/test/Other/a.ll";
const OPT_FAILURE = litFailure("LLVM :: Other/a.ll", OPT);

describe("a bot with a lit step", () => {
  it("builds one suite's tools and runs one test, in the user's folders", async () => {
    const { lines, failingCommand, commands, script, lacks, needs } = await reproductionOf(
      "llvm-linux",
      unified(),
      OPT_FAILURE,
    );
    expect(lines).toEqual([
      `cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" '-DLLVM_ENABLE_PROJECTS=clang;lld'`,
      `ninja -C "$BUILD" llvm-test-depends`,
      `"$BUILD"/bin/llvm-lit -v "$SRC"/llvm/test/Other/a.ll`,
    ]);
    expect(failingCommand).toBe(
      `"$BUILD"/bin/opt '-passes=default<O2>' < "$SRC"/llvm/test/Other/a.ll 2>&1 | "$BUILD"/bin/FileCheck "$SRC"/llvm/test/Other/a.ll`,
    );
    expect(commands.at(-1).text).toBe(`ninja -C "$BUILD" opt FileCheck`);
    expect(script).toContain(`git clone --no-checkout --filter=blob:none -- ${LLVM} "$SRC"`);
    expect(script).toContain(`checkout --detach ${REVISION}`);
    expect(script).not.toContain("/b/w");
    expect([lacks, needs]).toEqual([[], []]);
  });

  it("leaves out what belongs to the bot's machine, and names the paths that it cannot replace", async () => {
    const options = [
      ...["-DCMAKE_CXX_COMPILER=/opt/llvm-19/bin/clang++-19", "-D", "CMAKE_C_COMPILER_LAUNCHER=ccache"],
      ...["-DLLVM_CCACHE_BUILD=ON", "-DLLVM_PARALLEL_LINK_JOBS=2", "-DPython3_EXECUTABLE:FILEPATH=/opt/py/python"],
      ...["-DLLVM_LIT_ARGS=-v -j128", "-DCMAKE_INSTALL_PREFIX=../install", "-DZLIB_ROOT=/opt/zlib"],
      ...["-C", "../llvm-project/clang/cmake/caches/A.cmake", "-DCMAKE_CXX_FLAGS=-I/b/w/build/include -O1"],
    ];
    const environment = { CC: "ccache /opt/gcc/bin/gcc", LIT_FILTER_OUT: "a", ASAN_OPTIONS: "log_path=/b/x:a=1" };
    const { lines, lacks, dockerfile } = await reproductionOf(
      "llvm-linux",
      unified(options, { environment }),
      OPT_FAILURE,
    );
    expect(lines[0]).toBe(
      `CC=gcc ASAN_OPTIONS=a=1 cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" '-DLLVM_ENABLE_PROJECTS=clang;lld' ` +
        `-DCMAKE_CXX_COMPILER=clang++-19 -DLLVM_LIT_ARGS=-v -DCMAKE_INSTALL_PREFIX="$BUILD"/install -DZLIB_ROOT=/opt/zlib ` +
        `-C"$SRC"/clang/cmake/caches/A.cmake -DCMAKE_CXX_FLAGS=-I"$BUILD"'/include -O1'`,
    );
    expect(lacks).toEqual([expect.stringMatching(/in their place: \/opt\/zlib\.$/)]);
    expect(dockerfile).toMatch(/ clang-19 libclang-rt-19-dev .*\nRUN .*ninja .*\nCMD .*llvm-lit/s);
  });

  it("says that Buildbot cut the command line", async () => {
    const { lacks } = await reproductionOf("llvm-linux", unified([], { cutOff: true }), OPT_FAILURE);
    expect(lacks).toEqual([expect.stringContaining("cut off")]);
  });

  it("takes the arguments from an earlier build where CMake was skipped", async () => {
    await reproductionOf("clang-linux", unified(), OPT_FAILURE);
    const steps = [{ name: "cmake-configure", result: "skipped" }, unified()[1]];
    const { lines, lacks } = await reproductionOf("clang-linux", steps, OPT_FAILURE, { number: 2 });
    expect(lines[0]).toContain("clang;lld");
    expect(lacks).toEqual([expect.stringContaining("build 1")]);
  });

  it("builds and installs the compiler of a second stage first", async () => {
    const steps = [
      ran("cmake stage 1", "/b/w/stage1", ["cmake", "../llvm/llvm", "-DCMAKE_INSTALL_PREFIX=../stage1.install"]),
      ran("cmake stage 2", "/b/w/stage2", [
        "sh",
        "-c",
        "cmake ../llvm/llvm -DCMAKE_C_COMPILER=/b/w/stage1.install/bin/clang",
      ]),
      ran("ninja check 2", "/b/w/stage2", ["ninja", "check-all"]),
    ];
    const { lines, needs } = await reproductionOf(
      "clang-aarch64-2stage",
      steps,
      litFailure("Clang :: Sema/a.c", "true"),
    );
    expect(lines).toEqual([
      `cmake -G Ninja -S "$SRC"/llvm -B "$BUILD"/stage1 -DCMAKE_INSTALL_PREFIX="$BUILD"/stage1-install`,
      `ninja -C "$BUILD"/stage1 install`,
      `cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" -DCMAKE_C_COMPILER="$BUILD"/stage1-install/bin/clang`,
      `ninja -C "$BUILD" clang-test-depends`,
      `"$BUILD"/bin/llvm-lit -v "$SRC"/clang/test/Sema/a.c`,
    ]);
    expect(needs).toEqual(["an AArch64 processor"]);
  });

  it("builds one googletest binary and runs one case", async () => {
    const log = `FAIL: Clang-Unit :: Driver/./DriverTests/3/40 (1 of 2)
******************** TEST 'Clang-Unit :: Driver/./DriverTests/3/40' FAILED ********************
Script:
--
/b/w/build/tools/clang/unittests/Driver/./DriverTests --gtest_filter=All/Tools.Finds/2
--
/b/w/llvm-project/clang/unittests/Driver/ToolsTest.cpp:64: Failure
Value of: Found
  Actual: false
Expected: true

********************
`;
    expect((await reproductionOf("clang-linux", unified(), log)).lines.slice(1)).toEqual([
      `ninja -C "$BUILD" DriverTests`,
      `"$BUILD"/tools/clang/unittests/Driver/DriverTests --gtest_filter=All/Tools.Finds/2`,
    ]);
  });

  it("builds only the object file that did not compile", async () => {
    const log = `FAILED: lib/IR/CMakeFiles/LLVMCore.dir/Use.cpp.o 
ccache /usr/bin/c++ -I/b/w/build/include -c /b/w/llvm-project/llvm/lib/IR/Use.cpp
/b/w/llvm-project/llvm/lib/IR/Use.cpp:3:1: error: unknown type name 'uint'
ninja: build stopped: subcommand failed.
`;
    const { lines, failingCommand, recipe } = await reproductionOf("llvm-linux", unified(), log);
    expect(lines.slice(1)).toEqual([`ninja -C "$BUILD" lib/IR/CMakeFiles/LLVMCore.dir/Use.cpp.o`]);
    expect(failingCommand).toBe(`cd "$BUILD" ; /usr/bin/c++ -I"$BUILD"/include -c "$SRC"/llvm/lib/IR/Use.cpp`);
    expect(recipe.failsIn).toBe("build");
  });

  it("filters a runtime's check target, and asks for the GPU that the test runs on", async () => {
    const log = litFailure("libomptarget :: amdgcn-amd-amdhsa :: mapping/a+b.c", "true");
    const { lines, needs, dockerfile } = await reproductionOf("openmp-offload-linux", unified(), log);
    expect(lines[1]).toBe(
      String.raw`LIT_FILTER='^libomptarget :: amdgcn-amd-amdhsa :: mapping/a\+b\.c$' LIT_OPTS='-v --allow-empty-runs' ninja -C "$BUILD" check-offload`,
    );
    expect([needs, dockerfile]).toEqual([["an AMD GPU"], null]);
  });

  it("asks for no GPU for a code generator's test, but for macOS on a Darwin bot", async () => {
    const { needs, dockerfile } = await reproductionOf(
      "llvm-darwin",
      unified(),
      litFailure("LLVM :: CodeGen/AMDGPU/a.ll", "true"),
    );
    expect([needs, dockerfile]).toEqual([["macOS"], null]);
  });

  it("writes PowerShell for a Windows bot", async () => {
    const steps = [
      ran("cmake-configure", String.raw`C:\b\build`, [
        "cmake.exe",
        "-GNinja",
        String.raw`..\llvm-project\llvm`,
        String.raw`-DCMAKE_C_COMPILER=C:\Program Files\LLVM\bin\clang-cl.exe`,
      ]),
      ran("test", String.raw`C:\b\build`, ["ninja", "check-all"], { environment: { LIT_XFAIL: "it's" } }),
    ];
    const command = String.raw`c:\b\build\bin\opt.exe < C:\b\llvm-project\llvm\test\a.ll | c:\b\build\bin\filecheck.exe C:\b\llvm-project\llvm\test\a.ll`;
    const { shell, lines, failingCommand, dockerfile } = await reproductionOf(
      "clang-x64-windows-msvc",
      steps,
      litFailure("LLVM :: a.ll", command),
    );
    expect([shell, dockerfile]).toEqual(["powershell", null]);
    expect(lines[0]).toBe("& cmake -G Ninja -S ($SRC + '/llvm') -B $BUILD '-DCMAKE_C_COMPILER=clang-cl.exe'");
    expect(lines[2]).toBe(
      "$env:LIT_XFAIL = 'it''s'\n& python ($BUILD + '/bin/llvm-lit.py') -v ($SRC + '/llvm/test/a.ll')",
    );
    expect(failingCommand).toBe(
      String.raw`Get-Content -LiteralPath ($SRC + '\llvm\test\a.ll') | & ($BUILD + '\bin\opt.exe') | & ($BUILD + '\bin\filecheck.exe') ($SRC + '\llvm\test\a.ll')`,
    );
  });
});

describe("a bot that runs a script", () => {
  it("follows a sanitizer script's echo to the stage that failed, and gives the script too", async () => {
    const root = "/b/bot/build";
    const stage = (name) => `@@@BUILD_STEP stage2/${name} build libcxx@@@
+ export ASAN_OPTIONS=check_initialization_order=true
+ ASAN_OPTIONS=check_initialization_order=true
+ export ASAN_OPTIONS+=:log_path=${root}/sanitizer_logs/report:abort_on_error=1
+ ASAN_OPTIONS+=:log_path=${root}/sanitizer_logs/report:abort_on_error=1
+ cmake -B libcxx_build_${name} -DCMAKE_INSTALL_PREFIX=${root}/libcxx_install_${name} ${root}/llvm-project/llvm/../runtimes
+ /usr/bin/time -o ${root}/time.txt -- ninja -C libcxx_build_${name} install
+ cmake -B llvm_build_${name} -DCMAKE_CXX_COMPILER=${root}/llvm_build0/bin/clang++ '-DCMAKE_CXX_FLAGS=-isystem ${root}/libcxx_install_${name}/include' ${root}/llvm-project/llvm
-- Build files have been written to: ${root}/llvm_build_${name}
+ /usr/bin/time -o ${root}/time.txt -- ninja -C llvm_build_${name} check-all
`;
    const log =
      stage("msan") +
      stage("asan") +
      litFailure("LLVM :: first.ll", "true") +
      litFailure("lld :: ELF/a.s", "true", "error: other");
    const steps = [
      ran("annotate", root, [
        "python",
        "../sanitizer_buildbot/sanitizers/zorg/buildbot/builders/sanitizers/buildbot_selector.py",
      ]),
    ];
    const { lines, sanitizerScript } = await reproductionOf("sanitizer-x86_64-linux-fast", steps, log);
    expect(
      lines.map((line) => line.replace("ASAN_OPTIONS=check_initialization_order=true:abort_on_error=1 ", "$ ")),
    ).toEqual([
      `$ cmake -G Ninja -S "$SRC"/runtimes -B "$BUILD"/stage1 -DCMAKE_INSTALL_PREFIX="$BUILD"/stage1-install`,
      `$ ninja -C "$BUILD"/stage1 install`,
      `$ cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" -DCMAKE_CXX_COMPILER=clang++ '-DCMAKE_CXX_FLAGS=-isystem '"$BUILD"/stage1-install/include`,
      `$ ninja -C "$BUILD" lld-test-depends`,
      `$ "$BUILD"/bin/llvm-lit -v "$SRC"/lld/test/ELF/a.s`,
    ]);
    expect(sanitizerScript).toMatch(
      new RegExp(`BUILDBOT_REVISION=${REVISION} bash \\S+/sanitizers/buildbot_fast.sh\n$`),
    );
  });

  it("reads the commands that a Python script reports", async () => {
    const log = `Running: cmake ../llvm-project/llvm -GNinja "-DLLVM_ENABLE_PROJECTS=clang;lld"\nRunning: ninja check-llvm\n${OPT_FAILURE}`;
    const { lines, sanitizerScript } = await reproductionOf(
      "llvm-linux",
      [ran("annotate", "/b/w/build", ["python3", "x.py"])],
      log,
    );
    expect(lines[0]).toBe(`cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" '-DLLVM_ENABLE_PROJECTS=clang;lld'`);
    expect(sanitizerScript).toBeNull();
  });

  it("says so when it has to guess LLVM's configuration", async () => {
    const { lines, lacks, failingCommand } = await reproductionOf("nightly", [{ name: "log" }], OPT_FAILURE);
    expect(lines[0]).toBe(
      `cmake -G Ninja -S "$SRC"/llvm -B "$BUILD" -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON`,
    );
    expect(lacks).toEqual([expect.stringContaining("a guess")]);
    expect(failingCommand).not.toContain("/b/w");
  });

  it("builds, and then repeats a step that runs lit itself", async () => {
    const steps = [
      ran("configure", "/b/w/build", ["cmake", "../src"]),
      ran("test", "/b/w/build", ["lit", "../src/test"], { environment: { UBSAN_OPTIONS: "a=1" } }),
    ];
    const log = litFailure("Other :: a", "true");
    const { lines } = await reproductionOf("other-linux", steps, log, { facts: { builddir: "/b/w" } });
    expect(lines).toEqual([
      `cmake -G Ninja -S "$SRC" -B "$BUILD"`,
      `UBSAN_OPTIONS=a=1 ninja -C "$BUILD"`,
      `cd "$BUILD" && UBSAN_OPTIONS=a=1 LIT_FILTER='^Other :: a$' LIT_OPTS='-v --allow-empty-runs' lit "$SRC"/test`,
    ]);
  });

  it("repeats the failed step of a project without CMake", async () => {
    const { lines } = await reproductionOf(
      "other-linux",
      [ran("test", "/b/w/build", ["make", "check"])],
      "make: *** [check] Error 1\n",
    );
    expect(lines).toEqual([`cd "$SRC" && make check`]);
  });
});
