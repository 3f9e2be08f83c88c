import { draftSchema } from "@/lib/act/github/draft";
import type { Job } from "../job";
import { followFiling } from "./follow";
import { sendFiling } from "./send";

/** Sends what people have confirmed, and follows it. Nothing else writes to GitHub. */
export const filingJob = (timeoutMs: number): Job => ({
  name: "filing",
  async due({ db }) {
    const due = await db.$queryRaw<{ id: number }[]>`
      SELECT id FROM "Filing" f WHERE "nextCheckAt" IS NOT NULL AND ("nextCheckAt" <= ${new Date()}
        OR state = 'filed' AND (SELECT "endedAt" FROM "Incident" WHERE id = f."incidentId" AND "mergedIntoId" IS NULL) IS NOT NULL)`;
    return due.map(({ id }) => id);
  },
  async run(context, id) {
    const filing = await context.db.filing.findUnique({ where: { id } });
    if (!filing?.nextCheckAt) return;
    const step = filing.state === "sending" ? sendFiling : followFiling;
    await step({ ...context, timeoutMs }, filing, draftSchema.parse(filing.draft));
  },
});
