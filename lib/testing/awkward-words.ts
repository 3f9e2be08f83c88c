import fc from "fast-check";

const unit = fc.constantFrom(..."'\"`$\\ \n;|&<>()*~#!%=\u2018\u2019\u201B", "$(echo ran)", "-D", "a", "é");

/** Text full of what shells give a meaning to. */
export const awkwardText = fc.string({ unit, maxLength: 12 });
export const awkwardWord = fc.array(fc.oneof(awkwardText, fc.constant({ folder: "SRC" as const })), {
  minLength: 1,
  maxLength: 3,
});
