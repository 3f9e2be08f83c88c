import { z } from "zod";

const fact = z.string().optional();

/** What is kept of how a build was made. A fact is absent where it is not known. */
export const buildFactsSchema = z
  .object({
    scheduler: fact,
    /** Why it was forced. */
    reason: fact,
    /** "true" where the source tree or the build folder was wiped first. */
    clean: fact,
    builddir: fact,
    repository: fact,
    /** The revisions of checkouts other than the project's own, such as build scripts or a test suite. */
    otherRevisions: fact,
    /** As CMake identifies it: "GNU 12.2.0". */
    hostCompiler: fact,
    /** Of every configure step, quoted as for a shell, one step to a line. */
    cmakeArguments: fact,
  })
  .catchall(z.string());

export type BuildFacts = z.infer<typeof buildFactsSchema>;
