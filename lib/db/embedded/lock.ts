import { closeSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { tryLock } from "fs-native-extensions";

/**
 * Returns the function that unlocks the folder, or null if another process holds it.
 * The lock is the kernel's, so it ends with its process however that ends.
 */
export function lockFolder(folder: string): (() => void) | null {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const descriptor = openSync(path.join(folder, "lock"), "a");
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  return null;
}
