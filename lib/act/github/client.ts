import { Octokit } from "@octokit/rest";
import { noop } from "es-toolkit";
import { z } from "zod";
import { readEnvironment } from "@/lib/config";
import { messageOf } from "@/lib/errors";
import { version } from "@/lib/package";

export const PUBLIC_API = "https://api.github.com";

const environmentSchema = z.object({
  GITHUB_TOKEN: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]+$/, "must be one word")
    .optional(),
  GITHUB_API_URL: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !url.includes("@"), "must not hold credentials")
    .default(PUBLIC_API),
});

export function githubSettings(): { token: string | undefined; apiUrl: string } {
  const { GITHUB_TOKEN, GITHUB_API_URL } = readEnvironment(environmentSchema);
  return { token: GITHUB_TOKEN, apiUrl: GITHUB_API_URL.replace(/\/+$/, "") };
}

/** It never retries: a write that timed out may have happened, which only the filing job knows how to find out. */
export function connectToGitHub(stop: AbortSignal, timeoutMs: number): Octokit {
  const { token, apiUrl } = githubSettings();
  if (!token) throw new Error("The process that runs the jobs has no GITHUB_TOKEN.");
  const send: typeof fetch = async (url, init) => {
    const late = new AbortController();
    // It also bounds the reading of the body, so it is left to run out.
    setTimeout(() => late.abort(new Error("it did not answer in time")), timeoutMs).unref();
    return fetch(url, { ...init, signal: AbortSignal.any([stop, late.signal]) });
  };
  return new Octokit({
    auth: token,
    baseUrl: apiUrl,
    userAgent: `botsheriff/${version}`,
    request: { fetch: send },
    log: { debug: noop, info: noop, warn: noop, error: noop },
  });
}

const answerSchema = z.object({
  status: z.number(),
  response: z.object({ headers: z.record(z.string(), z.union([z.string(), z.number()]).optional()) }),
});

export const statusOf = (error: unknown): number | undefined => answerSchema.safeParse(error).data?.status;

export interface Setback {
  problem: string;
  /** Trying again cannot help. */
  final: boolean;
  /** When GitHub says to come back. */
  notBefore: number;
}

const ADVICE: Record<number, string> = {
  401: "Check GITHUB_TOKEN.",
  403: "The token may lack write access to issues, pull requests or contents.",
  404: "The repository or commit is not there, or the token may not write to it.",
};

/** Follows GitHub's rules: a rate limit is a 403 or 429, ending at `retry-after`, `x-ratelimit-reset`, or in a minute. */
export function setbackOf(error: unknown): Setback {
  const { data } = answerSchema.safeParse(error);
  const said = (error instanceof z.ZodError ? "its answer could not be read" : messageOf(error)).slice(0, 500);
  if (!data) return { problem: `Could not reach GitHub: ${said}`, final: false, notBefore: 0 };
  const { status, response } = data;
  const retryAfter = Number(response.headers["retry-after"]);
  const usedUp = String(response.headers["x-ratelimit-remaining"]) === "0";
  if (status === 429 || (status === 403 && (usedUp || retryAfter >= 0 || /rate limit/i.test(said)))) {
    const reset = usedUp ? Number(response.headers["x-ratelimit-reset"]) * 1000 : 0;
    const notBefore = retryAfter >= 0 ? Date.now() + retryAfter * 1000 : reset || Date.now() + 60_000;
    return { problem: "GitHub's rate limit was reached.", final: false, notBefore };
  }
  if (status >= 500 || status === 408) return { problem: `GitHub answered ${status}.`, final: false, notBefore: 0 };
  return {
    problem: `GitHub refused it (${status}): ${said} ${ADVICE[status] ?? ""}`.trim(),
    final: true,
    notBefore: 0,
  };
}
