import { uniq } from "es-toolkit";
import type { Recipe } from "@/lib/api/reproduction";
import { sh, type Checkout } from "./shells";

/** A container cannot reach a repository that is a folder on the host. */
const COPIED_CLONE = "/repro/clone";
const ALWAYS = ["build-essential", "ca-certificates", "cmake", "git", "ninja-build", "python3", "python3-psutil"];

/** The Ubuntu packages of the compilers and tools that the commands name. */
function packagesFor(commands: string, bringsLit: boolean): string[] {
  const clang = /(?:CC|CXX|_COMPILER)=clang(?:\+\+)?(-\d+)?/.exec(commands);
  const version = clang?.[1] ?? "-18";
  const gcc = /(?:CC|CXX|_COMPILER)=(?:gcc|g\+\+)(-\d+)/.exec(commands)?.[1];
  return uniq([
    ...ALWAYS,
    ...(clang ? [`clang${clang[1] ?? ""}`, `libclang-rt${version}-dev`, `lld${version}`, `llvm${version}`] : []),
    ...(gcc ? [`g++${gcc}`] : []),
    ...(/LLVM_USE_LINKER=lld|LLVM_ENABLE_LLD|-fuse-ld=lld/.test(commands) ? ["lld"] : []),
    ...(/PROJECTS=\S*lldb/.test(commands) ? ["python3-dev", "swig"] : []),
    ...(bringsLit ? ["zlib1g-dev"] : [`llvm${version}-tools`]),
  ]);
}

/** Building the image configures and builds. Running it does the step that fails. */
export function dockerfileFor({ steps }: Recipe, checkout: Checkout, heading: string[]): string {
  const commands = steps.flatMap(sh.step);
  const text = commands.join("\n");
  const source = sh.checkout(checkout.isRemote ? checkout : { ...checkout, repository: COPIED_CLONE });
  return [
    ...heading,
    `# docker build -t repro -f Dockerfile ${checkout.isRemote ? "." : "YOUR_CLONE"} && docker run --rm repro`,
    "FROM ubuntu:24.04",
    "RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \\",
    `  ${packagesFor(text, /-S "\$SRC"\/(?:llvm|runtimes)\b/.test(text)).join(" ")}`,
    "ENV SRC=/repro/src BUILD=/repro/build",
    ...(checkout.isRemote ? [] : [`COPY . ${COPIED_CLONE}`]),
    ...[...source, ...commands.slice(0, -1)].map((command) => `RUN ${command}`),
    `CMD ${commands.at(-1)}`,
    "",
  ].join("\n");
}
