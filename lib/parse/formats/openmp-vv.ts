import { readLocation } from "../paths";
import { RANK, steady, type Rule } from "./format";

export const openmpVvRules: Rule[] = [
  {
    markers: ["[OMPVV_ERROR"],
    pattern: /^\[OMPVV_ERROR:? ([^\]]+)\](.*)/,
    read([, place = "", said = ""]) {
      const location = readLocation(place);
      const message = said.trim();
      return {
        kind: "test-failure",
        rank: RANK.diagnostic,
        message,
        ...location,
        test: location?.file,
        unit: location?.file,
        identity: [steady(message)],
        within: "test",
      };
    },
  },
  {
    markers: ["[OMPVV_RESULT"],
    pattern: /^\[OMPVV_RESULT:? ([^\]]+)\] (Test failed.*)/,
    read: ([, test, message = ""]) => ({
      kind: "test-failure",
      rank: RANK.diagnostic,
      message,
      test,
      unit: test,
      identity: [],
      within: "test",
    }),
  },
];
