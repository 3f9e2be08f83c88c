import type { Command } from "commander";
import { runCheckup, type Finding } from "@/lib/api/system";
import { messageOf } from "@/lib/errors";
import { withSession } from "./shared/connect";
import { withApiOptions, type ConnectionOptions, type JsonOption } from "./shared/options";
import { print, table } from "./shared/print";

export function register(program: Command): void {
  withApiOptions(program.command("doctor"))
    .description("name what is wrong with the configuration, the database, git or a source")
    .action(async (options: ConnectionOptions & JsonOption) => {
      const { examineMachine } = await import("@/lib/doctor/machine");
      const items = await examineMachine(options.data);
      const unopened = (error: unknown): Finding[] => [{ subject: "database", ok: false, detail: messageOf(error) }];
      items.push(...(await withSession(options, async ({ api }) => (await api(runCheckup, {})).items).catch(unopened)));
      print(options, { items }, () =>
        table(items.map(({ ok, subject, detail }) => [ok ? "ok" : "WRONG", subject, detail])),
      );
      if (items.some(({ ok }) => !ok)) process.exitCode = 1;
    });
}
