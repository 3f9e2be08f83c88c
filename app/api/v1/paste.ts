import { diagnosePaste } from "@/lib/api/paste";
import { getPatterns, setPatterns } from "@/lib/api/patterns";
import { patternsSetting, replacePatterns } from "@/lib/db/patterns";
import { route, type Route } from "@/lib/server/route";
import { diagnoseText } from "@/lib/sources/paste";

export const pasteRoutes: Route[] = [
  route(diagnosePaste, (_, { db, request }) => diagnoseText(db, request.body ?? new Blob().stream())),
  route(getPatterns, async (_, { db }) => ({ patterns: await patternsSetting.read(db) })),
  route(setPatterns, async ({ patterns }, { db }) => {
    await replacePatterns(db, patterns);
    return { patterns };
  }),
];
