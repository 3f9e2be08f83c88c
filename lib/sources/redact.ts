const REDACTED = "[redacted]";

const BUILD_VARIABLES = new RegExp(
  "^(?:CC|CXX|(?:C|CXX|CPP|LD)FLAGS|\\w*SAN_(?:OPTIONS|SYMBOLIZER_PATH)|(?:LIT|GTEST|OMP|KMP|LIBOMPTARGET)_\\w+" +
    "|FILECHECK_OPTS|LD_LIBRARY_PATH|SDKROOT|MACOSX_DEPLOYMENT_TARGET|BUILDBOT_(?:BUILDERNAME|REVISION)" +
    "|VSCMD_ARG_TGT_ARCH|VisualStudioVersion)$",
  "i",
);
const HARMLESS_VARIABLES = /^(?:PATH|PWD|LANG|LC_[A-Z]+|TERM|SHELL|NINJA_STATUS|BUILDBOT_(?:BRANCH|CLEAN|CLOBBER))$/i;

/** Whether an environment variable is known to affect a build or a test. */
export const affectsBuild = (name: string): boolean => BUILD_VARIABLES.test(name);

const TIMESTAMP = String.raw`(?:\[[^\]\n]{1,40}\] )?`;
/** A line of `env`, `export -p` or Buildbot's header. */
const VARIABLE = String.raw`(${TIMESTAMP}(?: {2}|declare -x |export )?)([A-Za-z_][\w().-]{0,99})=([^\n]*)`;
const VARIABLE_LINE = new RegExp(`^${VARIABLE}$`);
const VARIABLE_RUN = new RegExp(String.raw`(?<=^|\n)( environment:\r?\n)?(?:${VARIABLE}(?:\n|$))+`, "g");
const KEY_BODY = String.raw`${TIMESTAMP}[ \t#|>]{0,20}(?:[A-Za-z\d+/=]+|Proc-Type: \S+|DEK-Info: \S+)?\r?`;
const PRIVATE_KEY = new RegExp(
  String.raw`(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----)([^\n]*(?:\n${KEY_BODY}(?=\n|$)){0,400})`,
  "g",
);
const KEY_LINE = new RegExp(`^(?:${KEY_BODY}| environment:\r?)$|-----BEGIN `);

/** Whether what is done to the next line may depend on this one, so that a log must not be cut between them. */
export const leadsOn = (line: string): boolean => VARIABLE_LINE.test(line) || KEY_LINE.test(line);

/** One line of an environment dump. Any variable may be a secret, so only known ones keep their values. */
export function redactVariable(line: string): string {
  const [, lead, name, value] = VARIABLE_LINE.exec(line) ?? [];
  if (name === undefined) return line && REDACTED;
  return !value || affectsBuild(name) || HARMLESS_VARIABLES.test(name) ? line : `${lead}${name}=${REDACTED}`;
}

function redactDump(run: string, heading = ""): string {
  const lines = run.slice(heading.length).split("\n");
  const names = lines.map((line) => VARIABLE_LINE.exec(line)?.[2] ?? "");
  const capitals = names.filter((name) => /^[A-Z_][A-Z\d_]+$/.test(name));
  const isDump =
    heading || capitals.length >= 5 || (lines.length > 2 && names.some((name) => /^(?:PATH|Path|HOME)$/.test(name)));
  return isDump ? heading + lines.map(redactVariable).join("\n") : run;
}

const VALUE = String.raw`(?!(?:ON|OFF|TRUE|FALSE|[01])(?![^\s'",]))(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}'|["']?[^\s'"]+)`;
const SECRET_WORD = "password|passwd|passphrase|(?:api|auth|access|private|refresh|client)[_-]?(?:token|key|secret)";

/**
 * Each keeps its first group and hides the rest of its match. A compiler's output is full of "token" and "pass",
 * so those count only in the shape of a variable or an option.
 */
const SECRETS = [
  /(:\/\/)(?!git@)[^\s/'"<>]{1,2000}(?=@[\w[])/g,
  /([?&](?:[\w-]{0,30}(?:token|signature|secret|credential)|key|sig)=)[^\s&'"]+/gi,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]+/g,
  /(authorization["']?[:=] ?["']?(?:basic |bearer |token )?|(?:x-api-key|private-token|set-cookie): )[^\s'"]{6,}/gi,
  /(\bBearer )[\w.~+/=-]{16,}/g,
  /(\bcurl [^\n]{0,500}?(?:-u|--user)[ =]["']?)[^\s:'"]+:[^\s'"]+/g,
  new RegExp(
    `((?:(?:SECRET|PASSWORD|PASSWD|CREDENTIAL|_TOKEN_)[A-Z\\d_]{0,40}|TOKEN|APIKEY|_(?:KEY|PASS|PAT|AUTH))(?::STRING)?=)${VALUE}`,
    "g",
  ),
  new RegExp(`((?:${SECRET_WORD})(?:=(?!=)|["']: ?(?=["'])))${VALUE}`, "gi"),
  new RegExp(`(--(?:[a-z]{1,20}-)?(?:${SECRET_WORD}|token|secret)(?:[= ]|', b?))(?!-)${VALUE}`, "g"),
];

/** Known by their issuers' prefixes. */
const TOKEN =
  /\b(?:gh[opsur]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}\b|AIza[\w-]{35}|(?:npm|hf|bkua)_[A-Za-z\d]{30,}|(?:pypi|sk)-[\w-]{32,}|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]+)/g;

function hide(match: string, kept: string): string {
  const quote = /^(["']).*\1$/s.exec(match.slice(kept.length))?.[1] ?? "";
  return kept + quote + REDACTED + quote;
}

/** Hides environment dumps, private keys, tokens and credentials in URLs. The number of lines stays the same. */
export function redact(text: string): string {
  const withoutBlocks = text
    .replace(PRIVATE_KEY, (_, begin: string, body: string) => begin + body.replace(/[^\n]+/g, REDACTED))
    .replace(VARIABLE_RUN, redactDump)
    .replace(TOKEN, REDACTED);
  return SECRETS.reduce((rest, secret) => rest.replace(secret, hide), withoutBlocks);
}
