import { shortSha } from "../commit";
import { counted } from "../figures";
import type { Selection } from "./moves";

export type Choice =
  | { kind: "claim"; owner?: string }
  | { kind: "note"; text: string }
  | { kind: "snooze"; until: string }
  | { kind: "link-bug"; url: string }
  | { kind: "mark-flaky" }
  | { kind: "confirm-suspect" | "clear-suspect"; sha: string }
  | { kind: "merge"; into: number }
  | ({ kind: "split" } & Selection);

export interface Decided {
  incidentId: number;
  targetId: number | null;
  actor: string;
  choice: Choice;
}

export interface Rulings {
  owner: string | null;
  bugUrl: string | null;
  snoozedUntil: Date | null;
  markedFlaky: boolean;
  confirmed: string | null;
  cleared: string[];
}

function apply(rulings: Rulings, { actor, choice }: Decided): Partial<Rulings> {
  const without = (sha: string): string[] => rulings.cleared.filter((other) => other !== sha);
  switch (choice.kind) {
    case "claim":
      return { owner: choice.owner ?? actor };
    case "snooze":
      return { snoozedUntil: new Date(choice.until) };
    case "link-bug":
      return { bugUrl: choice.url };
    case "mark-flaky":
      return { markedFlaky: true, confirmed: null };
    case "confirm-suspect":
      return { confirmed: choice.sha, cleared: without(choice.sha), markedFlaky: false };
    case "clear-suspect":
      return {
        cleared: [...without(choice.sha), choice.sha],
        confirmed: rulings.confirmed === choice.sha ? null : rulings.confirmed,
      };
    default:
      return {};
  }
}

/** What the decisions in force, oldest first, come to. Of two that conflict the later holds. */
export function rulingsOf(decisions: Decided[]): Rulings {
  const none: Rulings = {
    owner: null,
    bugUrl: null,
    snoozedUntil: null,
    markedFlaky: false,
    confirmed: null,
    cleared: [],
  };
  return decisions.reduce((rulings, decision) => ({ ...rulings, ...apply(rulings, decision) }), none);
}

/** In words, to follow the actor's name. */
export function wordsFor({ incidentId, targetId, actor, choice }: Decided): string {
  switch (choice.kind) {
    case "claim":
      return (choice.owner ?? actor) === actor ? "claimed it" : `assigned it to ${choice.owner}`;
    case "note":
      return "added a note";
    case "snooze":
      return `snoozed it until ${new Date(choice.until).toISOString().slice(0, 16).replace("T", " ")} UTC`;
    case "link-bug":
      return `linked ${choice.url}`;
    case "mark-flaky":
      return "marked it flaky";
    case "confirm-suspect":
      return `confirmed ${shortSha(choice.sha)}`;
    case "clear-suspect":
      return `cleared ${shortSha(choice.sha)}`;
    case "merge":
      return `merged incident ${incidentId} into incident ${targetId}`;
    case "split": {
      const parts = { signature: choice.signatures, test: choice.tests, bot: choice.builderIds };
      const what = Object.entries(parts).flatMap(([name, { length }]) => (length > 0 ? counted(length, name) : []));
      return `split ${what.join(" and ")} from incident ${incidentId} into incident ${targetId}`;
    }
  }
}
