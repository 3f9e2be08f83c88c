import { execa } from "execa";

await execa("next", ["build"], { env: { NEXT_TELEMETRY_DISABLED: "1" }, preferLocal: true, stdio: "inherit" });
