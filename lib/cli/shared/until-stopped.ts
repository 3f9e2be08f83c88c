/** Waits for Ctrl-C or SIGTERM, closes, and ends the process. A second signal ends it at once. */
export async function runUntilStopped(close: () => Promise<void>, sayReady: () => void): Promise<never> {
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  // Only now, since whoever hears it may send the signal at once.
  sayReady();
  await stopped;
  await close();
  // Next keeps timers of its own.
  process.exit();
}
