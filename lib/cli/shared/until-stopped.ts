/** Waits for Ctrl-C or SIGTERM, closes, and ends the process. A second signal ends it at once. */
export async function runUntilStopped(close: () => Promise<void>): Promise<never> {
  await new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  await close();
  // Next keeps timers of its own.
  process.exit();
}
