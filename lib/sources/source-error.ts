import { UserError } from "@/lib/errors";

/** A source did not answer as it should. The message is the reason that people see. */
export class SourceError extends UserError {
  /** Absent where no whole answer came. */
  readonly status?: number;
  /** From Retry-After. */
  readonly retryAt?: Date;

  constructor(message: string, details: { status?: number; retryAt?: Date; cause?: unknown } = {}) {
    super("upstream", message, { cause: details.cause });
    this.status = details.status;
    this.retryAt = details.retryAt;
  }
}

/** Gives null for what the source does not have. */
export function unlessMissing<T>(reply: Promise<T>): Promise<T | null> {
  return reply.catch((error: unknown) => {
    if (error instanceof SourceError && (error.status === 404 || error.status === 410)) return null;
    throw error;
  });
}
