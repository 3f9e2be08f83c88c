import { z } from "zod";
import { runAsThread } from "@/lib/thread";
import { openBackend } from "./backend";
import { startBridge } from "./bridge";

await runAsThread(async (folder) => {
  const { url, close } = await startBridge(await openBackend(z.string().parse(folder)));
  return { greeting: url, stop: close };
});
