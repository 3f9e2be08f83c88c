import { execa } from "execa";

// Generating needs no engine, but Prisma downloads one unless this names an existing program.
await execa("prisma", ["generate", "--no-hints"], {
  env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  preferLocal: true,
});
