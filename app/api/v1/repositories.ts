import { fetchRepository, listRepositories, updateRepository, type RepositoryHealth } from "@/lib/api/repositories";
import type { Db } from "@/lib/db/connection";
import { requestFetch } from "@/lib/db/repositories";
import { readRepositoryHealth } from "@/lib/db/repository-health";
import { changeRepository } from "@/lib/db/repository-settings";
import { found } from "@/lib/errors";
import { route, type Route } from "@/lib/server/route";

const healthOf = async (db: Db, id: number): Promise<RepositoryHealth> =>
  found((await readRepositoryHealth(db, id))[0], `Repository ${id}`);

export const repositoriesRoutes: Route[] = [
  route(listRepositories, async (_, { db }) => ({ items: await readRepositoryHealth(db), next: null })),
  route(updateRepository, async (change, context) => {
    await changeRepository(context, change);
    return healthOf(context.db, change.id);
  }),
  route(fetchRepository, async ({ id }, { db }) => {
    await requestFetch(db, id);
    return healthOf(db, id);
  }),
];
