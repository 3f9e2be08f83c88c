import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { DiffTarget, SchemaEngine } from "@prisma/schema-engine-wasm";
import { execa } from "execa";
import { startEmbedded } from "@/lib/testing/embedded";

const SCHEMA = "prisma/schema";

/** Prisma's native engine is a download; its WebAssembly build is an ordinary package. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const url = import.meta.resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const bindings = (await import(url)) as WebAssembly.ModuleImports & {
    SchemaEngine: typeof SchemaEngine;
    __wbg_set_wasm(exports: WebAssembly.Exports): void;
  };
  const wasm = await readFile(new URL("schema_engine_bg.wasm", url));
  const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
  bindings.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return bindings.SchemaEngine;
}

async function schemaFrom(paths: string[], read: (path: string) => Promise<string>): Promise<DiffTarget> {
  const files = await Promise.all(paths.map(async (path) => ({ path, content: await read(path) })));
  return files.length ? { tag: "schemaDatamodel", files } : { tag: "empty" };
}

async function schemaAt(revision: string): Promise<DiffTarget> {
  const { stdout } = await execa("git", ["ls-tree", "--name-only", revision, `${SCHEMA}/`], { lines: true });
  return schemaFrom(stdout, async (path) => (await execa("git", ["show", `${revision}:${path}`])).stdout);
}

const { values, positionals } = parseArgs({
  options: { from: { type: "string", default: "HEAD" } },
  allowPositionals: true,
});
const [name] = positionals;
if (!name) throw new Error("Usage: npm run migration -- 0003_what_changes [--from REVISION]");

const paths = (await readdir(SCHEMA)).map((file) => `${SCHEMA}/${file}`);
const database = await startEmbedded();
const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg({ connectionString: database.url }));
const engine = await (await loadEngine()).new({ datamodels: undefined }, () => undefined, adapter);
const { stdout } = await engine.diff({
  from: await schemaAt(values.from),
  to: await schemaFrom(paths, (path) => readFile(path, "utf8")),
  script: true,
  exitCode: null,
  filters: { externalTables: [], externalEnums: [] },
});
await mkdir(`prisma/migrations/${name}`, { recursive: true });
await writeFile(`prisma/migrations/${name}/migration.sql`, stdout ?? "");
await database.close();
process.exit();
