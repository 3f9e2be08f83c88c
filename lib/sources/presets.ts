const LLVM = { repository: "https://github.com/llvm/llvm-project.git", branch: "main" };

/** Offered on the first page. None is contacted until someone adds it. */
export const PRESETS = [
  {
    id: "llvm",
    title: "LLVM's Buildbot",
    description: "About 200 builders at lab.llvm.org. The history is fetched from GitHub, unless you name a checkout.",
    source: { ...LLVM, name: "LLVM", url: "https://lab.llvm.org/buildbot" },
  },
  {
    id: "llvm-staging",
    title: "LLVM's staging Buildbot",
    description: "Builders that are new or unreliable. They alone never justify a revert.",
    source: { ...LLVM, name: "LLVM staging", url: "https://lab.llvm.org/staging", staging: true },
  },
  {
    id: "green-dragon",
    title: "LLVM's Darwin bots",
    description: "Green Dragon, the Jenkins server that builds LLVM on macOS.",
    source: { ...LLVM, name: "Green Dragon", kind: "jenkins" as const, url: "https://green.lab.llvm.org/job/llvm.org" },
  },
];
