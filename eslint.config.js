import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import regexp from "eslint-plugin-regexp";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const tests = ["**/*.test.ts", "**/*.test.tsx", "**/*.spec.ts"];

export default defineConfig(
  globalIgnores([".next", "dist", "lib/db/generated", "next-env.d.ts", "test-results", "playwright-report"]),
  js.configs.recommended,
  regexp.configs["flat/recommended"],
  typescript.configs.recommended,
  {
    files: ["**/*.ts", "**/*.tsx"],
    ignores: tests,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    rules: {
      eqeqeq: "error",
      "max-lines": ["error", { max: 400, skipBlankLines: true, skipComments: true }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  // A log line can be megabytes long.
  { files: ["lib/parse/**"], ignores: tests, rules: { "regexp/no-super-linear-move": "error" } },
  { files: tests, rules: { "max-lines": "off" } },
  { files: ["app/**/*.tsx", "components/**"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ["lib/parse/**", "lib/triage/**"],
    ignores: tests,
    rules: {
      "no-restricted-globals": ["error", "fetch", "process"],
      "no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex:
                "^(?:@/(?!lib/(?:parse|triage)/)|(?:\\.\\./)+(?:act|api|cli|db|git|jobs|server|sources)/|node:(?!buffer|crypto|path|util)|(?:@prisma|execa|hono|ky|next|pg|pg-boss|react)(?:/|$))",
              message: "parse and triage are pure: no database, network or framework code.",
            },
          ],
        },
      ],
    },
  },
);
