import { describe, expect, test } from "vitest";
import { parseText } from ".";

const failuresIn = (...lines) => parseText(lines.join("\n")).failures;
const summary = ({ kind, file, line }) => [kind, file && `${file}:${line}`].filter(Boolean).join(" ");

/** The line or lines, then the kind and place, then part of the message. */
const MUST_MATCH = [
  ["t: lib/A.cpp:7: int f(int): Assertion `n > 0' failed.", "assertion lib/A.cpp:7", "n > 0"],
  [
    't: lib/A.cpp:7: int\nf(int): Assertion\n`n > 0 && "wrapped by\nmail"\' failed.',
    "assertion lib/A.cpp:7",
    "wrapped by mail",
  ],
  [
    "/usr/include/c++/12/bits/stl_vector.h:1123: T& std::vector<T>::operator[](size_t): Assertion '__n < this->size()' failed.",
    "assertion /usr/include/c++/12/bits/stl_vector.h:1123",
    "__n <",
  ],
  ["k.cu:9: void k(int *): block: [0,0,0], thread: [1,0,0] Assertion `p` failed.", "assertion k.cu:9", "p"],
  ["Assertion failed: (f(a, b)), function g, file A.cpp, line 7.", "assertion A.cpp:7", "f(a, b)"],
  ["Assertion failed: (n > 0), function\ng, file\nA.cpp, line 7.", "assertion A.cpp:7", "n > 0"],
  ["Assertion failed: n > 0, file C:\\My Work\\lib\\A.cpp, line 7", "assertion lib/A.cpp:7", "n > 0"],
  ["Assertion failed: n > 0, file A.cpp, line 7, function g", "assertion A.cpp:7", "n > 0"],
  ["Assertion failed: n > 0 (lib/A.cpp: g: 7)", "assertion lib/A.cpp:7", "n > 0"],
  ['assertion "n > 0" failed: file "A.cpp", line 7, function "g"', "assertion A.cpp:7", "n > 0"],
  ['lib/A.cpp:7: void ns::g(): assertion "n > 0" failed', "assertion lib/A.cpp:7", "n > 0"],
  [
    "include/vector:14: libc++ Hardening assertion __n < size() failed: index out of bounds",
    "assertion include/vector:14",
    "out of bounds",
  ],
  ["Assertion failed!\n\nProgram: t.exe\nFile: A.cpp, Line 7\n\nExpression: n > 0", "assertion A.cpp:7", "n > 0"],
  ["include\\vector(19) : Assertion failed: vector subscript out of range", "assertion include/vector:19", "subscript"],
  ["Assertion failure at kmp_tasking.cpp(71): tid >= 0.", "assertion kmp_tasking.cpp:71", "tid >= 0"],
  [
    'AddressSanitizer: CHECK failed: asan_thread.cpp:31 "((p)) != (0)" (0x0, 0x0)',
    "assertion asan_thread.cpp:31",
    "((p))",
  ],
  [
    "fatal internal error: CHECK(scope) failed at /b/llvm-project/flang/lib/S.cpp(80)",
    "assertion flang/lib/S.cpp:80",
    "CHECK(scope)",
  ],
  ["bad opcode\nUNREACHABLE executed at lib/A.cpp:7!", "unreachable lib/A.cpp:7", "bad opcode"],
  ["UNREACHABLE executed!", "unreachable", "UNREACHABLE"],
  ["LLVM ERROR: Cannot select: t7: i32 = ctpop t2", "fatal-error", "Cannot select"],
  [
    "Instruction does not dominate all uses!\n  %a = add i32 %b, 1\nLLVM ERROR: Broken module found, compilation aborted!",
    "fatal-error",
    "does not dominate",
  ],
  [
    'error: loc("a.f90":3:1): lib/Lower.cpp:9: not yet implemented: coarrays\nLLVM ERROR: aborting',
    "fatal-error",
    "coarrays",
  ],
  ["a.cpp:4:1: internal compiler error: in tsubst, at cp/pt.c:152", "crash a.cpp:4", "in tsubst"],
  ["a.cpp(4): fatal error C1001: Internal compiler error.", "crash a.cpp:4", "Internal compiler"],
  [
    "clang: error: unable to execute command: Segmentation fault (core dumped)\nclang: error: linker command failed due to signal (use -v)",
    "crash",
    "Segmentation fault",
  ],
  [
    "clang++: error: clang frontend command failed with exit code 139 (use -v to see invocation)",
    "crash",
    "Segmentation fault",
  ],
  ["make[2]: *** [gen.inc] Segmentation fault (core dumped)", "crash", "Segmentation fault"],
  ["free(): invalid pointer\nAborted (core dumped)", "crash", "invalid pointer"],
  [
    "SUMMARY: AddressSanitizer: heap-buffer-overflow lib/A.cpp:7:3 in ns::g(int)",
    "asan lib/A.cpp:7",
    "heap-buffer-overflow",
  ],
  ["SUMMARY: AddressSanitizer: 64 byte(s) leaked in 1 allocation(s).", "lsan", "leaked"],
  ["WARNING: ThreadSanitizer: lock-order-inversion (potential deadlock) (pid=7)", "tsan", "lock-order-inversion"],
  ["a.c:3:1: error: unexpected error: 'x.op' op needs a region", "verify a.c:3", "needs a region"],
  [
    'within split at t/a.mlir:20 offset :4:3: error: expected error "no type" was not produced',
    "verify t/a.mlir:23",
    "not produced",
  ],
  ["error: 'expected-error' diagnostics seen but not expected: \n  Line 9: unknown type", "verify", "unknown type"],
  [
    "C:\\w\\unittests\\T.cpp(88): error: Expected equality of these values:\n  a\n  b",
    "gtest unittests/T.cpp:88",
    "a b",
  ],
  ["test/t.cpp:12: FAILURE\n      Expected: r\n      Which is: 1", "gtest test/t.cpp:12", "Which is: 1"],
  [
    '"PluginInterface" error: Failure to synchronize stream\nomptarget fatal error 1: failure of target construct',
    "offload",
    "synchronize",
  ],
  ["CUDA error: Error when copying data\nCUDA error: out of memory", "offload", "out of memory"],
  ["OFFLOAD ERROR: memory access fault by GPU 2 at virtual address 0x10", "offload", "access fault"],
  ["Memory access fault by GPU node-1 (Agent handle: 0x55) on address 0x7f.", "offload", "access fault"],
  [
    "[OMPVV_ERROR: test_map.c:30] Condition a != 1 failed\n[OMPVV_RESULT: test_map.c] Test failed on the device.",
    "test-failure test_map.c:30",
    "a != 1",
  ],
  ["a.cpp:3:1: error: static assertion failed: Assertion", "compile-error a.cpp:3", "static assertion"],
  ["a.cpp:3:1: error: expected ';'\n^", "compile-error a.cpp:3", "expected ';'"],
  [
    "2>D:\\w\\lib\\a.cpp(3,9): error C2065: 'n': undeclared identifier [D:\\w\\a.vcxproj]",
    "compile-error lib/a.cpp:3",
    "undeclared",
  ],
  [
    "a.cpp(3): error C2220: the following warning is treated as an error\na.cpp(3): warning C4101: 'n': unreferenced local variable",
    "compile-error a.cpp:3",
    "C4101",
  ],
  ["a.s:12: Error: no such instruction: `vfoo'", "compile-error a.s:12", "no such instruction"],
  [
    "error: Semantic errors in a.f90\n./a.f90:3:5: error: No explicit type declared for 'n'",
    "compile-error a.f90:3",
    "No explicit type",
  ],
  ["x86_64-linux-gnu-g++-12: error: unrecognized command-line option '-Wfoo'", "compile-error", "-Wfoo"],
  [
    "Warning, treated as error:\ndocs/Guide.rst:40:Unknown target name",
    "compile-error docs/Guide.rst:40",
    "Unknown target",
  ],
  ["ld.lld: error: a.o:(.text+0x1): relocation R_X86_64_PC32 out of range", "link-error", "out of range"],
  [
    "/usr/bin/ld: a.o: relocation R_X86_64_32 against `.rodata' can not be used when making a shared object",
    "link-error",
    "R_X86_64_32",
  ],
  ["a.cpp:(.text+0x9): relocation truncated to fit: R_ARM_CALL against `f'", "link-error", "truncated"],
  ["duplicate symbol '_f' in:\n    a.o\n    b.o\nld: 1 duplicate symbol for architecture arm64", "link-error", "_f"],
  ["ld: library 'zstd' not found", "link-error", "zstd"],
  ["ld: 0711-317 ERROR: Undefined symbol: .ns::f()", "link-error", "ns::f"],
  ["LINK : fatal error LNK1181: cannot open input file 'z.lib'", "link-error", "z.lib"],
  ['CMake Error: The source directory "/x" does not exist.', "configure-error", "does not exist"],
  ["CMake Error in lib/CMakeLists.txt:\n  No SOURCES given", "configure-error", "No SOURCES"],
  ["ninja: error: 'a.td', needed by 'a.inc', missing and no known rule to make it", "configure-error", "a.td"],
  ["llvm-lit: lit/subst.py:126: fatal: Did not find FileCheck", "configure-error lit/subst.py:126", "FileCheck"],
  [
    "/usr/bin/ld: final link failed: No space left on device\ncollect2: error: ld returned 1 exit status",
    "infra",
    "No space",
  ],
  ["collect2: fatal error: ld terminated with signal 9 [Killed]", "infra", "Killed"],
  ["g++: internal compiler error: Killed (program cc1plus)", "infra", "Killed"],
  [
    "clang++: error: unable to execute command: Killed\nclang++: error: clang frontend command failed due to signal",
    "infra",
    "Killed",
  ],
  ["a.cpp(9): fatal error C1060: compiler is out of heap space", "infra", "heap space"],
  [
    "fatal: unable to access 'https://example.com/r.git/': Could not resolve host: example.com",
    "infra",
    "resolve host",
  ],
  [
    "CMake Error at a.cmake:3 (file):\n  file failed to open (No space left on device):\n\n    /b/x",
    "infra",
    "No space",
  ],
  [
    'Traceback (most recent call last):\n  File "a.py", line 7, in f\nOSError: [Errno 28] No space left on device',
    "infra",
    "No space",
  ],
  [
    "a.c:12:1: omptarget fatal error 1: failure of target construct\nAborted (core dumped)",
    "offload",
    "target construct",
  ],
  ["C:\\w\\unittests\\MapTest.cpp(31): error: a message of its own", "gtest unittests/MapTest.cpp:31", "of its own"],
  ["sccache: error: Server startup failed", "infra", "startup"],
  ["##[error]The runner has received a shutdown signal.", "infra", "shutdown"],
  ["Build timed out (after 120 minutes). Marking the build as aborted.", "infra", "120 minutes"],
];

const MUST_NOT_MATCH = [
  "a.cpp:3:1: warning: unused variable 'error' [-Wunused-variable]",
  "a.cpp:3:1: warning: call to f(1): error: checks are off",
  "a.cpp:3:1: note: assertion is always true and never failed",
  '  report("LLVM ERROR: " + Reason);\n  ^~~~~~',
  '   12 |   puts("a.c:1:1: error: x"); // No space left on device',
  "HEAD is now at 1a2b3c4 Fix LLVM ERROR: Cannot select for vectors",
  "+ grep 'UNREACHABLE executed at' out.txt",
  "[12/90] Building CXX object lib/CMakeFiles/S.dir/AddressSanitizer.cpp.o",
  "[1/2] Generating table\nprobe.c:1:1: error: expected by the probe\n[2/2] Linking",
  "-- Performing Test HAVE_ERROR - Failed",
  "CMake Warning at a.cmake:3 (message):\n  The probe said:\n\n    FAILED: x/probe.o\n    probe.c:1:1: error: no\n\n-- Configuring done",
  "fatal: not a git repository (or any of the parent directories): .git",
  "make[1]: [Makefile:3: clean] Error 1 (ignored)",
  "ld.lld: warning: cannot find entry symbol _start",
  "ccache: warning: No space left on device for statistics",
  "==7==WARNING: AddressSanitizer failed to allocate 0xffffffff bytes",
  "ERROR: ld.so: object 'x.so' from LD_PRELOAD cannot be preloaded: ignored.",
  "omptarget device 0 info: Entering OpenMP kernel with 1 arguments",
  "XFAIL: S :: crash.ll (1 of 1)",
  "Expectedly Failed Tests (1):\n  S :: crash.ll",
  "FAIL: LLDB (clang-x86_64) :: test_dwarf (TestA.ACase)",
  "[ RUN      ] A.Dies\nt: a.cpp:3: void f(): Assertion `false' failed.\n[       OK ] A.Dies (2 ms)",
  "error: RPC failed; curl 18\nFrom https://example.com/r\nprogram finished with exit code 0",
];

test.each(MUST_MATCH)("%j is one failure", (text, expected, message) => {
  const failures = failuresIn(text);
  expect(failures.map(summary)).toEqual([expected]);
  expect(failures[0]).toMatchObject({ recognised: true, message: expect.stringContaining(message) });
});

test.each(MUST_NOT_MATCH)("%j is none", (text) => expect(failuresIn(text)).toEqual([]));

describe("frames", () => {
  const frameOf = (line) => failuresIn("Stack dump:", line)[0].stacks[0].frames[0];

  test.each([
    ["#9 0x00005c21 ns::A<int, B<(char)1>>::f(int) const (/b/bin/opt+0x40)", "ns::A::f", null, "component"],
    [
      "#9 0x00005c21 decltype(auto) llvm::cast<llvm::A, llvm::B>(llvm::B*) (/b/bin/opt+0x40)",
      "llvm::cast",
      null,
      "generic",
    ],
    [
      "#9 0x00005c21 (anonymous namespace)::P::run(F&) (.part.0) P.cpp:0:0",
      "(anonymous namespace)::P::run",
      "P.cpp",
      "component",
    ],
    [
      "#9 0x00005c21 ns::f(int)::$_0::operator()(int) const /b/llvm-project/llvm/lib/F.cpp:3:1",
      "ns::f::$_0::operator()",
      "llvm/lib/F.cpp",
      "component",
    ],
    ["#9 0x00005c21 ns::operator<<(S&, A<int> const&) /b/w/lib/S.cpp:3:1", "ns::operator<<", "lib/S.cpp", "component"],
    [
      "#9 0x00005c21 ns::P::operator->() const /home/runner/work/w/w/core/P.h:3:1",
      "ns::P::operator->",
      "core/P.h",
      "component",
    ],
    [
      "#9 0x00007ff6 `anonymous namespace'::P::run(class F &) C:\\My Work\\llvm\\lib\\P.cpp:3:0",
      "(anonymous namespace)::P::run",
      "llvm/lib/P.cpp",
      "component",
    ],
    ["#9 0x00007ff6 (C:\\Program Files (x86)\\bin\\opt.exe+0x2d1)", null, null, "plumbing"],
    [
      "#2 0x55e1 in size /b/llvm-project/llvm/include/llvm/ADT/SmallVector.h:91:32",
      "size",
      "llvm/include/llvm/ADT/SmallVector.h",
      "generic",
    ],
    ["#0 0x55e1 in __asan_memcpy (/b/opt+0x1) (BuildId: 12ab)", "__asan_memcpy", null, "plumbing"],
    ["#1 ns::f() ../../lib/F.cpp:3 (opt+0x1)", "ns::f", "lib/F.cpp", "component"],
    [
      '#1  0x00005555 in ns::f (s=0x1 "a > (b", n=2) at /old/llvm/tools/clang/lib/F.cpp:3',
      "ns::f",
      "clang/lib/F.cpp",
      "component",
    ],
    ["#12 0x00007fff in ?? () from /lib/libc.so.6", null, null, "plumbing"],
    ["#3  <signal handler called>", "__restore_rt", null, "plumbing"],
    ["frame #4: 0x0001 clang`ns::g() [inlined] ns::f(this=0x1) at F.cpp:3:9 [opt]", "ns::f", "F.cpp", "component"],
    ["1   t   0x10052ff50 ns::f(int) + 16 (f.cpp:23)", "ns::f", "f.cpp", "component"],
    [
      "#0 0x00007ff7 C:\\Program Files\\clang.exe 0x13af283 C:\\Program Files\\clang.exe 0x3978",
      null,
      null,
      "plumbing",
    ],
    ["4  libLLVM.so 0x00007b31c1e8a3d4 _ZN4llvm7PrinterD2Ev + 212", "llvm::Printer::~Printer", null, "component"],
    ["/lib/libLLVM.so(_ZNK4llvm7Printer4emitEv+0x31)[0x7f21c4a0ad01]", "llvm::Printer::emit", null, "component"],
    [
      "0x00007FF6A1B2C3D4 (0x0000000000000001 0x0000000000000002), ns::f() + 0x12 bytes(s), c:\\w\\lib\\f.cpp, line 3",
      "ns::f",
      "lib/f.cpp",
      "component",
    ],
  ])("%s", (line, name, file, role) => expect(frameOf(line)).toMatchObject({ function: name, file, role }));

  test("a frame that mail has wrapped is read whole", () => {
    const [{ frame, file }] = failuresIn("Stack dump:", "#0 0x00005c21 ns::f(int,", "char) const", "/w/lib/F.cpp:3:1");
    expect([frame, file]).toEqual(["ns::f", "lib/F.cpp"]);
  });
});

describe("signatures", () => {
  const signatureOf = (text) => failuresIn(text)[0].signature;
  const dump = (name) => `\nStack dump:\n#0 0x00005c21 abort (/lib/libc.so.6+0x1)\n#1 0x00005c22 ${name} (/b/opt+0x2)`;
  const inHeader = "opt: /b/include/x/Node.h:9: T x::Node::get(int): Assertion `I < N' failed.";
  const race = (a, b) =>
    `WARNING: ThreadSanitizer: data race (pid=1)\n Write:\n #0 ${a} a.cpp:1 (t+0x1)\n\n Previous read:\n #0 ${b} a.cpp:2 (t+0x2)`;

  test.each([
    ["a.cpp:3:1: error: use of undeclared identifier 'n'", "D:\\a.cpp(5): error C2065: 'n': undeclared identifier"],
    [
      "a.cpp:3:1: error: unused variable 'n' [-Werror,-Wunused-variable]",
      "a.cpp:4:1: error: unused variable ‘n’ [-Werror=unused-variable]",
    ],
    [
      "ld.lld: error: undefined symbol: ns::f(llvm::StringRef)",
      'a.obj : error LNK2019: unresolved external symbol "void __cdecl ns::f(class llvm::StringRef)" (?f@ns@@YAXXZ)',
    ],
    [
      "a.c:(.text+0x1): undefined reference to `f'",
      'Undefined symbols for architecture arm64:\n  "_f", referenced from:',
    ],
    [
      "LLVM ERROR: Cannot select: t7: i32 = ctpop t2",
      "fatal error: error in backend: Cannot select: 0x55a1: i32 = ctpop 0x55b2",
    ],
    [
      "a.cpp:3:1: runtime error: shift exponent 64 is too large for 64-bit type 'u64' (aka 'unsigned long')",
      "/b/a.cpp:9:1: runtime error: shift exponent 70 is too large for 64-bit type 'u64' (aka 'unsigned long long')",
    ],
    [race("A::f()", "B::g()"), race("B::g()", "A::f()")],
    [
      `${inHeader}${dump("x::Node::get(int)")}\n#2 0x00005c23 P::run() (/b/opt+0x3)`,
      `${inHeader}${dump("P::run()::$_1::operator()() const")}`,
    ],
  ])("join %j and %j", (a, b) => expect(signatureOf(a)).toBe(signatureOf(b)));

  test.each([
    ["LLVM ERROR: Cannot select: intrinsic %llvm.x86.a", "LLVM ERROR: Cannot select: intrinsic %llvm.x86.b"],
    [
      "*** Bad machine code: Using an undefined register ***\nLLVM ERROR: Found 1 machine code errors.",
      "*** Bad machine code: Too few operands ***\nLLVM ERROR: Found 1 machine code errors.",
    ],
    [inHeader + dump("P::run()"), inHeader + dump("Q::run()")],
    [`FAIL: S :: a.ll (1 of 2)${dump("main")}`, `FAIL: S :: b.ll (2 of 2)${dump("main")}`],
    ["a.cpp:3:1: error: use of undeclared identifier 'n'", "a.cpp:3:1: error: use of undeclared identifier 'm'"],
    [race("A::f()", "B::g()"), race("A::f()", "C::h()")],
  ])("keep %j and %j apart", (a, b) => expect(signatureOf(a)).not.toBe(signatureOf(b)));
});
