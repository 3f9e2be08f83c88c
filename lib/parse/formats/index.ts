import { assertionRules } from "./assertion";
import { compileErrorRules } from "./compile-error";
import { configureErrorRules } from "./configure-error";
import { crashRules } from "./crash";
import { fatalErrorRules } from "./fatal-error";
import { fileCheckRules } from "./filecheck";
import type { Rule } from "./format";
import { gtestRules } from "./gtest";
import { infraRules } from "./infra";
import { linkErrorRules } from "./link-error";
import { offloadRules } from "./offload";
import { openmpVvRules } from "./openmp-vv";
import { pythonRules } from "./python";
import { sanitizerRules } from "./sanitizer";
import { toolErrorRules } from "./tool-error";
import { unreachableRules } from "./unreachable";
import { verifyRules } from "./verify";

/** The first rule that reads a line has it, so the more particular come first. */
export const RULES: Rule[] = [
  ...fileCheckRules,
  ...verifyRules,
  ...infraRules,
  ...sanitizerRules,
  ...assertionRules,
  ...unreachableRules,
  ...fatalErrorRules,
  ...offloadRules,
  ...gtestRules,
  ...crashRules,
  ...linkErrorRules,
  ...compileErrorRules,
  ...configureErrorRules,
  ...pythonRules,
  ...openmpVvRules,
  ...toolErrorRules,
];
