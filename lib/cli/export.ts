import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { getExport } from "@/lib/api/system";
import { messageOf, UserError } from "@/lib/errors";
import { withSession } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print } from "./shared/print";

/** An earlier export of the same name is replaced only by a whole one. */
async function save({ body }: Response, file: string): Promise<void> {
  const draft = `${file}.partial`;
  try {
    await pipeline(
      body as unknown as AsyncIterable<Uint8Array>,
      createWriteStream(draft, { mode: 0o600, flush: true }),
    );
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true });
    throw new UserError("unavailable", `Cannot write ${file}: ${messageOf(error)}`);
  }
}

export function register(program: Command): void {
  withApiOptions(program.command("export"))
    .description("write everything stored, but credentials, to one file")
    .argument("<file>", "where to write, such as botsheriff.jsonl.gz")
    .action(async (file: string, options: ConnectionOptions & JsonOption) => {
      await withSession(options, async ({ api }) => save(await api(getExport, {}), file));
      print(options, { file, bytes: (await stat(file)).size }, ({ bytes }) => `Wrote ${bytes} bytes to ${file}.`);
    });
}
