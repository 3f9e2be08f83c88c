export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  conflict: 409,
  "too-large": 413,
  "too-many-requests": 429,
  internal: 500,
  upstream: 502,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A refusal whose message is written for the user. Any other error is a fault of ours. */
export class UserError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function found<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new UserError("not-found", `${what} was not found.`);
  return value;
}

export function messageOf(error: unknown): string {
  // A refused connection to a name with several addresses has its message in the parts alone.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
