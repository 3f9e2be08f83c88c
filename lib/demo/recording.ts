import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { z } from "zod";
import { packageRoot } from "@/lib/package";
import { addCommit, createBareRepository, plainCommitSchema } from "./history";

export const RECORDING_FILE = path.join(packageRoot, "recording", "lab.json.gz");

/** What stands in the recording for the lab's folder and address. */
export const RECORDED = { root: "/srv/lab", repository: "/srv/lab/toy-project.git", url: "http://lab.example.com" };

export const COLLECTIONS = [
  "builders",
  "buildrequests",
  "builds",
  "buildsets",
  "changes",
  "forceschedulers",
  "logs",
  "masters",
  "schedulers",
  "sourcestamps",
  "steps",
  "workers",
] as const;

const rowSchema = z.record(z.string(), z.unknown());

const masterSchema = z.object({
  /** As the master's REST API gave them. Builds have all their properties. */
  collections: z.record(z.enum(COLLECTIONS), z.array(rowSchema)),
  /** By logid, with the stream letters. */
  logText: z.record(z.string(), z.string()),
  /** Change ids by buildid. */
  buildChanges: z.record(z.string(), z.array(z.number())),
});

const recordingSchema = z.object({
  /** Unix seconds. */
  endedAt: z.number(),
  /** Oldest first. */
  commits: z.array(plainCommitSchema.extend({ sha: z.string() })),
  master: masterSchema,
});

export type Row = z.infer<typeof rowSchema>;
export type Collection = (typeof COLLECTIONS)[number];
export type RecordedMaster = z.infer<typeof masterSchema>;
export type Recording = z.infer<typeof recordingSchema>;

/** The lab plays in a minute or two. Stretched to this, its builds take minutes, as a real project's do. */
const STORY_SECONDS = 3 * 3600;
const TIME_FIELD = /(?:_at|^when_timestamp|^last_active)$/;

/**
 * The recording as if it had ended at `endedAt`, with its history written to a new bare repository.
 * New times give the commits new hashes, which replace the old ones in messages, builds and logs.
 */
export async function unpackRecording(repository: string, endedAt: number): Promise<Recording> {
  const recording = recordingSchema.parse(JSON.parse(gunzipSync(await readFile(RECORDING_FILE)).toString()));
  const stretch = STORY_SECONDS / (recording.endedAt - (recording.commits[0]?.time ?? 0));
  const retime = (time: number): number => endedAt - Math.round((recording.endedAt - time) * stretch);
  const newHashes = new Map<string, string>();
  const rehash = (text: string): string => text.replace(/[\da-f]{40}/g, (sha) => newHashes.get(sha) ?? sha);

  await rm(repository, { recursive: true, force: true });
  await createBareRepository(repository);
  const commits: Recording["commits"] = [];
  for (const recorded of recording.commits) {
    const commit = { ...recorded, time: retime(recorded.time), message: rehash(recorded.message) };
    const sha = await addCommit(repository, "main", commits.at(-1)?.sha, commit);
    newHashes.set(recorded.sha, sha);
    commits.push({ ...commit, sha });
  }

  const master: unknown = JSON.parse(JSON.stringify(recording.master), (key, value: unknown) => {
    if (typeof value === "string") return value === RECORDED.repository ? repository : rehash(value);
    return typeof value === "number" && TIME_FIELD.test(key) ? retime(value) : value;
  });
  return { endedAt, commits, master: masterSchema.parse(master) };
}
