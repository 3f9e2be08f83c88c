import { existsSync } from "node:fs";
import { UserError } from "@/lib/errors";

/** Each Debian package, and a file that shows that it is installed. */
const PACKAGES = {
  buildbot: "/usr/bin/buildbot",
  "buildbot-worker": "/usr/bin/buildbot-worker",
  "clang-19": "/usr/bin/clang++-19",
  cmake: "/usr/bin/cmake",
  git: "/usr/bin/git",
  "libclang-rt-19-dev": "/usr/lib/llvm-19/lib/clang/19/lib/linux",
  "lld-19": "/usr/lib/llvm-19/bin/ld.lld",
  "llvm-19": "/usr/lib/llvm-19/bin/llvm-symbolizer",
  "llvm-19-tools": "/usr/lib/llvm-19/build/utils/lit/lit.py",
  "ninja-build": "/usr/bin/ninja",
};

export function requirePackages(): void {
  const missing = Object.entries(PACKAGES).flatMap(([name, file]) => (existsSync(file) ? [] : [name]));
  if (missing.length === 0) return;
  throw new UserError(
    "unavailable",
    `The lab needs these Debian packages:\n  sudo apt-get install ${missing.join(" ")}`,
  );
}
