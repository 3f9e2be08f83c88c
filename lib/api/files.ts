import { z } from "zod";
import { endpoint } from "./endpoint";
import { text } from "./fields";

export const getFile = endpoint({
  method: "GET",
  path: "/commits/:rev/file",
  summary: "A file of the repository at a commit. `path` may be only its end, as logs often give it",
  role: "reader",
  input: z.object({ rev: text(500).min(1), path: text(1000).min(1) }),
  output: z.object({
    sha: z.string(),
    /** The paths that end so, at most 50. */
    matches: z.array(z.string()),
    /** Where exactly one does. */
    text: z.string().nullable(),
    /** On the repository's web site. */
    url: z.string().nullable(),
    /** Why there is no text, as a sentence. */
    problem: z.string().nullable(),
  }),
});
