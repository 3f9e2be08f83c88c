import { endOfRun, joinLines } from "../scan/line";
import { RANK, type Rule } from "./format";

function infra(
  cause: string,
  markers: string[],
  pattern: RegExp,
  rank: typeof RANK.machine | typeof RANK.signal = RANK.machine,
): Rule {
  return {
    markers,
    pattern,
    read(_, { text }) {
      // A warning did not stop the build, and a compiler's quotation of source is not a report.
      if (/\bwarning: |^\d+ \| /i.test(text)) return null;
      const message = text.replace(/^(?:Step \d+ \([^)]*\) \w+|remoteFailed): /, "");
      return { kind: "infra", rank, message, identity: [cause] };
    },
  };
}

const FETCH_ERRORS = [
  String.raw`error: (?:RPC failed|\d+ bytes of body are still expected|cannot lock ref|[Cc]ould not fetch)`,
  "fatal: (?:unable to (?:access|connect|look up)|[Tt]he remote end hung up|early EOF|fetch-pack|index-pack|read error)",
  "fatal: (?:Could not (?:read from remote|parse object)|couldn't find remote ref|reference is not a tree|expected flush)",
  String.raw`fatal: (?:Unable to create '.*\.lock'|repository '.*' not found|index file (?:corrupt|smaller))`,
  String.raw`fetch-pack: unexpected disconnect|ERROR: Error (?:fetching|cloning) remote repo|(?:curl: \(6\)|ssh:) Could not resolve host`,
];

export const infraRules: Rule[] = [
  infra(
    "disk full",
    ["o space left", "quota exceeded", "not enough space"],
    /(?<!["'])(?:[Nn]o space left on device|Dis[kc] quota exceeded|There is not enough space on the disk)/,
  ),
  infra(
    "out of memory",
    [
      "Killed",
      "ERROR: out",
      "plus: out",
      "cc1: out",
      "memory: Kill",
      "allocate memory",
      "memory exhausted",
      "error C10",
      "paging file",
      "error LNK",
    ],
    /Killed signal terminated program|(?:execute command|compiler error|\*\*\* \[[^\]]{1,500}\]):? Killed|signal 9 \[Killed\]|(?:^|: line \d+: +\d+ )Killed(?:$|: 9| {2}| [./])|LLVM ERROR: out of memory|^cc1\w*: out of memory|Out of memory: Kill|memory exhausted|[:\]] Cannot allocate memory|error (?:C1060|C1002|LNK1102)|The paging file is too small/,
  ),
  infra(
    "out of memory",
    ["Exit Code: ", "error: "],
    /^(?:Exit Code|(?:# )?error: command failed with exit status): (?:-9|137)$/,
    RANK.signal,
  ),
  infra(
    "worker lost",
    [
      "Connection to the other side",
      "ConnectionLost",
      "remoteFailed",
      "ClosedChannelException",
      "went offline",
      "agent lost",
      "lost communication",
      "shutdown signal",
      "ChannelClosedException",
      "was marked offline",
      "lost remote",
    ],
    /Connection to the other side was lost|^remoteFailed: |twisted\.[\w.]{1,40}ConnectionLost|channels\.ClosedChannelException|went offline during the build|\(agent lost\)|runner.{0,200} lost communication with the server|runner has received a shutdown signal|hudson\.remoting\.ChannelClosedException|was marked offline: |\blost remote\b/,
  ),
  infra(
    "no output",
    ["without output", "command timed out", "Build timed out", "Timeout has been exceeded", "maximum execution time"],
    /\d seconds without output|^command timed out: |^Build timed out \(|^Timeout has been exceeded|has exceeded the maximum execution time/,
  ),
  {
    markers: ["error: ", "fatal: ", "ERROR: ", "fetch-pack: ", "Could not resolve host"],
    pattern: new RegExp(`^(?:stderr: )?(?:${FETCH_ERRORS.join("|")})`),
    read(_, { lines, at }) {
      const end = endOfRun(lines, at + 1, ({ text }) => /^(?:error|fatal|fetch-pack): /.test(text), 4);
      return {
        kind: "infra",
        rank: RANK.machine,
        message: joinLines(lines.slice(at, end)),
        end,
        identity: ["fetch failed"],
      };
    },
  },
  infra("no network", ["name resolution"], /Temporary failure in name resolution/),
  infra("compiler cache", ["ccache: "], /^s?ccache: (?:error: |encountered fatal error)/),
  infra("file system", ["Stale file handle", "Input/output error"], /[:\]] (?:Stale file handle|Input\/output error)/),
];
