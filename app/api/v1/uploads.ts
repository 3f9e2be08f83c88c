import { addUploadSource, uploadBuild } from "@/lib/api/uploads";
import { readSource } from "@/lib/db/sources";
import { createUploadSource } from "@/lib/db/uploads";
import { checkLocation } from "@/lib/git/location";
import { route, type Route } from "@/lib/server/route";
import { receiveUpload } from "@/lib/sources/upload";

export const uploadsRoutes: Route[] = [
  route(uploadBuild, (upload, { db, request }) => receiveUpload(db, upload, request.body ?? new Blob().stream())),
  route(addUploadSource, async ({ repository, branch, name }, { db }) => {
    const { id } = await createUploadSource(db, await checkLocation(repository, branch), name);
    return readSource(db, id);
  }),
];
