import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { UserError } from "@/lib/errors";
import { checkoutTips, likelyBranches } from "./checkout";
import { checkRepository } from "./revisions";
import { git, GitError } from "./run";

const URL_FORM = /^(?:file|git|https?|ssh):\/\//;
const SCP_FORM = /^(?:\w[\w.-]*@)?(\w[\w.-]+):(?![:-]|\/\/)(\S+)$/;
const CHECK_TIMEOUT_MS = 30_000;

export const isUrl = (location: string): boolean => URL_FORM.test(location) || SCP_FORM.test(location);

/** The form in which a repository's URL or path is stored. It asks nobody. */
export function normalizeLocation(typed: string): string {
  const location = typed.trim();
  const refuse = (reason: string): never => {
    throw new UserError("invalid", `The git repository ${reason}.`);
  };
  if (!location || location.startsWith("-") || /\p{Cc}/u.test(location)) refuse("must be a URL or a folder");
  const noCredentials =
    "URL must not hold credentials or a query; give them to git through a credential helper or an SSH key";
  if (SCP_FORM.test(location)) return /:[^/]*@/.test(location) ? refuse(noCredentials) : location;
  if (!URL_FORM.test(location)) {
    if (/^[\w+.-]*:(?::|\/\/)/.test(location)) refuse("must be a folder, or an https, http, ssh, git or file URL");
    return path.resolve(location.replace(/^~(?=$|\/)/, homedir()));
  }
  if (!URL.canParse(location)) refuse("is not a valid URL");
  const { protocol, username, password, hostname, search } = new URL(location);
  if (password || search || (username && protocol !== "ssh:")) refuse(noCredentials);
  if (hostname.startsWith("-") || username.startsWith("-")) refuse("is not a valid URL");
  return location.replace(/\/+$/, "");
}

export function checkBranchName(name: string): string {
  // git-check-ref-format's rules, and no leading dash.
  if (/^$|^[-/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(?:^|\/)\.|\.lock(?:\/|$)|[/.]$/u.test(name)) {
    throw new UserError("invalid", `"${name}" is not the name of a git branch.`);
  }
  return name;
}

/** Known for the hosts whose pages are at the repository's own address. */
export function webUrlOf(remote: string): string | null {
  const scp = SCP_FORM.exec(remote);
  const address = scp ? `ssh://${scp[1]}/${scp[2]}` : remote;
  if (!URL.canParse(address)) return null;
  const { hostname, pathname } = new URL(address);
  return /^(?:github|gitlab|codeberg)\./.test(hostname)
    ? `https://${hostname}${pathname.replace(/(?:\.git)?\/?$/, "")}`
    : null;
}

export interface CheckedLocation {
  location: string;
  webUrl: string | null;
  branch: string;
}

interface Inspection {
  /** Undefined if the repository lacks the branch. */
  branch: string | undefined;
  remote: string;
}

async function inspectUrl(url: string, wanted: string | undefined): Promise<Inspection> {
  const args = ["ls-remote", "--symref", "--", url, wanted ? `refs/heads/${wanted}` : "HEAD"];
  const answer = await git(tmpdir(), args, { timeoutMs: CHECK_TIMEOUT_MS });
  return { branch: answer ? (wanted ?? /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(answer)?.[1]) : undefined, remote: url };
}

async function inspectCheckout(checkout: string, wanted: string | undefined): Promise<Inspection> {
  await checkRepository(checkout);
  for (const branch of wanted ? [wanted] : await likelyBranches(checkout)) {
    const { remote, published, local } = await checkoutTips(checkout, branch);
    if (published ?? local) return { branch, remote: remote?.url ?? "" };
  }
  return { branch: undefined, remote: "" };
}

/** Makes sure that git can read the repository, and that it has the branch or a default one. A URL's host is contacted. */
export async function checkLocation(typed: string, wanted?: string): Promise<CheckedLocation> {
  const location = normalizeLocation(typed);
  const inspect = isUrl(location) ? inspectUrl : inspectCheckout;
  const { branch, remote } = await inspect(location, wanted && checkBranchName(wanted)).catch((error: unknown) => {
    throw error instanceof GitError ? new UserError("invalid", `Cannot read ${location}: ${error.message}`) : error;
  });
  if (!branch) {
    throw new UserError("invalid", `${location} has no ${wanted ? `branch "${wanted}"` : "default branch; name one"}.`);
  }
  return { location, webUrl: webUrlOf(remote), branch };
}
