import { isDebuggerCore, isFoundation, shapesAllPrograms } from "../components";
import type { PlacedFile, Profile } from "../profile";
import { DEPENDS_ON } from "../projects";
import { quoted, speaksAgainst, speaksFor, when, type Finding } from "./signal";

/** Bots mostly run on these, so they can break a test that names no target. */
const HOSTS = new Set(["X86", "AArch64", "ARM"]);

const changes = (file: PlacedFile | undefined, remark: string, strength = 1): Finding | undefined =>
  file && { strength, reason: `changes ${quoted(file.name)}, ${remark}` };

/** Files outside the known projects, such as those in cmake/, may reach any of them. */
function staysOutside({ projects }: Profile, wanted: string[]): boolean {
  return wanted.length > 0 && projects.every((project) => project !== null && !wanted.includes(project));
}

const withDependencies = (projects: string[]): string[] =>
  projects.flatMap((project) => [project, ...(DEPENDS_ON.get(project) ?? [])]);

export const notBuilt = speaksAgainst((profile, { builtProjects }) => {
  const built = builtProjects.some((project) => DEPENDS_ON.has(project)) ? ["llvm", ...builtProjects] : [];
  return when(
    staysOutside(profile, built),
    `changes only ${profile.projects.join(" and ")}, which the builder does not build`,
  );
}, 4);

/** Whether the commit changes code that the failure can depend on. */
export const reachSignals = {
  otherProject: speaksAgainst((profile, { clues }) =>
    when(
      staysOutside(profile, clues.projects),
      clues.projectsAreSure ? `changes nothing in ${clues.projects.join(" or ")}, where it fails` : null,
      clues.projectsAreSure ? 1.5 : 0.6,
    ),
  ),

  unrelatedProject: speaksAgainst(
    (profile, { clues }) =>
      when(
        staysOutside(profile, withDependencies(clues.projects)),
        `changes only ${profile.projects.join(" and ")}, on which the failing code does not depend`,
      ),
    1,
  ),

  sameBackend: speaksFor(({ backends }, { clues }) => {
    const backend = [...backends].find((name) => clues.backends.has(name));
    return when(backend !== undefined, `concerns ${backend}, as the failure does`);
  }),

  otherBackend: speaksAgainst(({ code }, { clues }) => {
    const concerned = clues.backends.size > 0 ? clues.backends : HOSTS;
    return when(
      code.length > 0 && code.every(({ backend }) => backend !== null && !concerned.has(backend)),
      `changes only the ${code[0]?.backend} backend, which the failure does not name`,
    );
  }),

  provokes: speaksFor(({ files }, { clues }) =>
    changes(
      files.find(({ path, role }) => role !== "test" && clues.provokers.some((paths) => paths.test(path))),
      "code of a kind that leads to such failures",
    ),
  ),

  changesCompiler: speaksFor(({ code }, { clues }) =>
    when(clues.phase === "test" && !clues.projects.includes("lldb") && code.some(shapesAllPrograms), null),
  ),

  runsThroughLlvm: speaksFor(({ code }, { clues }) => {
    const isEndToEnd =
      clues.projects.includes("compiler-rt") || clues.tests.some(({ topic }) => topic[0]?.startsWith("CodeGen"));
    const holds = clues.phase === "test" && isEndToEnd && !clues.projects.includes("llvm");
    return changes(
      holds ? code.find(({ project, backend }) => project === "llvm" && !backend) : undefined,
      "in LLVM, which compiles the test",
    );
  }),

  miscompiles: speaksFor(({ code }, { clues }) =>
    changes(clues.wholeProgram ? code.find(shapesAllPrograms) : undefined, "which shapes the failing program's code"),
  ),

  changesDebugger: speaksFor(({ code }, { clues }) =>
    changes(
      clues.phase === "test" && clues.projects.includes("lldb") ? code.find(isDebuggerCore) : undefined,
      "which most debugger tests run",
    ),
  ),

  changesFoundation: speaksFor(({ code }) => changes(code.find(isFoundation), "on which every project builds")),

  changesHeader: speaksFor(({ code }, { clues }) =>
    changes(
      clues.phase === "test" ? undefined : code.find(({ role }) => role === "header"),
      "a header, and the build is broken",
    ),
  ),

  changesBuild: speaksFor(({ files }, { clues }) =>
    changes(
      clues.phase === "test" ? undefined : files.find(({ role }) => role === "build"),
      "and the build is broken",
      clues.phase === "compile" ? 0.3 : 1,
    ),
  ),
};
