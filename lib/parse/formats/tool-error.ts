import { RANK, steady, type Rule } from "./format";

/** Any other program's complaint. It is the best account of a test that failed with nothing more specific. */
export const toolErrorRules: Rule[] = [
  {
    markers: [
      "error: ",
      "Error: ",
      "ERROR: ",
      "fatal: ",
      "command not found",
      "error while loading",
      "No such file",
      "Permission denied",
      "Unknown command line",
    ],
    pattern:
      /^(?!(?:# )?error: command (?:failed|reached))(?:(?:\S+ ){0,2}(?:error|\w*Error|ERROR|fatal): |\S+ (?:error while loading shared|Unknown command line argument))|: (?:command not found|No such file or directory|Permission denied)$/,
    read: (_, { text }) => ({
      kind: "test-failure",
      rank: RANK.hint,
      message: text,
      identity: [steady(text)],
      within: "test",
      recognised: false,
    }),
  },
];
