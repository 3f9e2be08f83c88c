import { diffSignals } from "./diff";
import { kindSignals } from "./kind";
import { placeSignals } from "./places";
import { notBuilt, reachSignals } from "./reach";
import { nameSignals, wordSignals } from "./text";

/** Their weights are fitted to history by bench/eval/fit.ts. */
export const FITTED_SIGNALS = { ...nameSignals, ...placeSignals, ...wordSignals, ...reachSignals, ...kindSignals };

/** The most direct come first, and so do their reasons. */
export const SIGNALS = { ...nameSignals, ...placeSignals, ...diffSignals, ...FITTED_SIGNALS, notBuilt };
