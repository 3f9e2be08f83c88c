import { z } from "zod";
import { findLinks } from "@/lib/triage/chains";
import type { LinkKind } from "@/lib/triage/chains/link";
import { commitFactsSchema } from "@/lib/triage/commit";

const commitSchema = commitFactsSchema.extend({ svn: z.number().nullish() });
const caseSchema = z.object({ id: z.string(), commit: commitSchema, earlier: z.array(commitSchema) });

/** Links a case's commits as the history job links a branch's. */
export function answerChains(input: unknown): { id: string; reverts: string[]; relands: string[] } {
  const { id, commit, earlier } = caseSchema.parse(input);
  const history = [...earlier, commit].map(({ svn, ...facts }, position) => ({
    ...facts,
    position,
    // The cases give as a field what the repository has as a trailer.
    body: svn ? `${facts.body}\n\nllvm-svn: ${svn}` : facts.body,
  }));
  const links = findLinks(history).filter(({ from }) => from === commit.sha);
  const targets = (kind: LinkKind): string[] => links.filter((link) => link.kind === kind).map(({ to }) => to);
  return { id, reverts: targets("reverts"), relands: targets("relands") };
}
