import type { Finding } from "@/lib/api/system";
import { messageOf } from "@/lib/errors";

/** `look` says what it found, or throws what is wrong. */
export async function examine(subject: string, look: () => string | Promise<string>): Promise<Finding> {
  try {
    return { subject, ok: true, detail: await look() };
  } catch (error) {
    return { subject, ok: false, detail: messageOf(error) };
  }
}
