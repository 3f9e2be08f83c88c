import { getFile } from "@/lib/api/files";
import { readFileAt } from "@/lib/db/files";
import { route, type Route } from "@/lib/server/route";

export const filesRoutes: Route[] = [route(getFile, ({ rev, path }, context) => readFileAt(context, rev, path))];
