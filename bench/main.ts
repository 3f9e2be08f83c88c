import { Argument, Command, Option } from "commander";
import { wholeNumber } from "@/lib/cli/shared/options";
import { measureGit } from "./git";
import { measureLab } from "./lab";
import { report } from "./measure";
import { measureParser } from "./parse";
import { datasets, measureScale, SCALE_PARTS } from "./scale";
import { LLVM_SIZE } from "./simulator/sizes";

const OTHER_PARTS: Record<string, () => Promise<void>> = {
  async parse() {
    report(
      "The parser",
      (await measureParser()).map(({ name, value, unit }) => [name, value, unit]),
    );
  },
  git: async () => report("What needs git, on the demo, in ms", await measureGit()),
  async lab() {
    const { redBots, delay } = await measureLab();
    report('"Which bots are red, and why?" on the live lab', Object.entries(redBots));
    report("From a lab build's end to the API", Object.entries(delay));
  },
};
const ALL_PARTS = [...Object.keys(SCALE_PARTS), ...Object.keys(OTHER_PARTS)];

const program = new Command("npm run bench --")
  .description("Times the built product. Set TEST_DATABASE_URL to a PostgreSQL server to time that too.")
  .addArgument(new Argument("[parts...]", "what to time (default: all)").choices(ALL_PARTS))
  .addOption(new Option("--database <only>").choices(["postgresql", "embedded"]))
  .option("--commits <n>", "the full size", wholeNumber, LLVM_SIZE.commits)
  .parse();
const { database, commits } = program.opts<{ database?: string; commits: number }>();
const parts = program.args.length > 0 ? program.args : ALL_PARTS;
const serverUrl = process.env.TEST_DATABASE_URL;
if (database === "postgresql" && !serverUrl) program.error("Set TEST_DATABASE_URL to a PostgreSQL server.");

if (parts.some((part) => part in SCALE_PARTS)) {
  const sizes = await datasets(commits);
  if (serverUrl && database !== "embedded") await measureScale(parts, sizes, serverUrl);
  if (database !== "postgresql") await measureScale(parts, sizes);
}
for (const [name, measure] of Object.entries(OTHER_PARTS)) if (parts.includes(name)) await measure();
