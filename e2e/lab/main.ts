import { once } from "node:events";
import { parseArgs } from "node:util";
import { table } from "@/lib/cli/shared/print";
import { messageOf } from "@/lib/errors";
import { startLab, type Lab } from "./lab";
import { record } from "./record";

const { values } = parseArgs({ options: { record: { type: "boolean" } } });
const aborter = new AbortController();
let interrupted = false;
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    interrupted = true;
    aborter.abort();
  });
}

async function run(lab: Lab): Promise<void> {
  console.log(`The master is at ${lab.url} (user ${lab.user}, password ${lab.password}). To watch it:\n`);
  console.log(`  botsheriff source add ${lab.url} --repo ${lab.repository}\n`);
  const truth = await lab.play(({ sha, message }) =>
    console.log(`Landed ${sha.slice(0, 10)} ${message.split("\n")[0]}`),
  );
  const rows = Object.entries(truth).map(([name, { culprit, ending }]) => [name, culprit, ending?.as ?? "open"]);
  console.log(`\n${table([["Break", "Culprit", "State"], ...rows])}\n`);
  if (values.record) return record(lab);
  console.log("The story is over. The master goes on building what you push or force. Ctrl-C stops it.");
  await once(aborter.signal, "abort");
  aborter.signal.throwIfAborted();
}

try {
  const lab = await startLab(aborter);
  await run(lab).finally(lab.stop);
} catch (error) {
  if (!interrupted) {
    console.error(messageOf(error instanceof Error && error.name === "AbortError" ? error.cause : error));
    process.exitCode = 1;
  }
}
