import { uniq } from "es-toolkit";
import { classify, sightingsOf, type Classified } from "@/lib/triage/incidents/classes";
import type { Rulings } from "@/lib/triage/incidents/decisions";
import { breakagesOf } from "@/lib/triage/incidents/leads";
import { flakeState, intermittentState, steadyState } from "@/lib/triage/incidents/states";
import type { Standing } from "@/lib/triage/incidents/status";
import {
  isPointedAt,
  markSuspects,
  NOBODY,
  topSuspect,
  type Marks,
  type Suspects,
} from "@/lib/triage/incidents/suspects";
import { unresolved } from "@/lib/triage/incidents/tallies";
import type { Breakage, BuilderState, Shape, Symptom } from "@/lib/triage/incidents/types";
import { isRegression } from "@/lib/triage/verdict";
import { traceCourse, type Course } from "./course";
import { inquire, type Inquiry } from "./inquiry";
import type { Pass } from "./pass";

/** An incident's symptoms, after people's merges and splits, and what people and bisections have settled. */
export interface Subject {
  symptoms: Symptom[];
  rulings: Rulings;
  verified: string | null;
}

export interface Assessment {
  /** The symptoms that it is judged by: all of them, unless a person merged different kinds. */
  core: Symptom[];
  breakages: Breakage[];
  open: Breakage[];
  builders: BuilderState[];
  inquiry: Inquiry;
  example: Inquiry["seen"][number];
  course: Course;
  classified: Classified;
  suspects: Suspects;
  standing: Standing;
}

const KINDS: Shape["kind"][] = ["steady", "intermittent", "machine"];
const NO_COURSE: Course = { remedy: null, milestones: [], outlivedRevert: false, watch: null };

function proofOf({ verified, rulings: { confirmed, cleared } }: Subject): Marks["proof"] {
  if (verified && !cleared.includes(verified) && (confirmed ?? verified) === verified)
    return { sha: verified, mark: "verified" };
  return confirmed ? { sha: confirmed, mark: "confirmed" } : null;
}

/** Null while a re-parse has replaced all of its failures, which triage is about to hear of. */
export async function assess(pass: Pass, subject: Subject): Promise<Assessment | null> {
  const { symptoms, rulings } = subject;
  const shape = KINDS.find((kind) => symptoms.some((symptom) => symptom.shape.kind === kind)) ?? "machine";
  const core = symptoms.filter((symptom) => symptom.shape.kind === shape);
  const breakages = breakagesOf(core);
  const builderIds = uniq(breakagesOf(symptoms).map(({ builderId }) => builderId));
  await pass.loadBuilders(builderIds);
  const inquiry = await inquire(pass, core, { cleared: rulings.cleared });
  const [example] = inquiry.seen;
  if (!example) return null;

  const proof = proofOf(subject);
  const marked = markSuspects(inquiry.blame?.ranking ?? null, {
    proof,
    cleared: rulings.cleared,
    outlived: inquiry.outlived.map(({ to }) => to),
  });
  const mayBeCommit = shape === "steady" || inquiry.onset !== null || proof !== null;
  const traced = mayBeCommit ? await traceCourse(pass, core, inquiry, topSuspect(marked)) : NO_COURSE;
  const classified = classify({
    ...{ shape, breakages, kind: example.key.kind, onset: inquiry.onset, remedy: traced.remedy },
    ...{ markedFlaky: rulings.markedFlaky, proven: proof !== null, suspected: isPointedAt(marked) },
  });
  const blamed = isRegression(classified.class);
  const course = blamed ? traced : NO_COURSE;

  const builders = builderIds.flatMap((id) => pass.builders.get(id) ?? []);
  const open = unresolved(symptoms).filter(({ builderId }) => pass.builders.get(builderId)?.retired === false);
  const progress = { ...course, open, closing: inquiry.closing, tip: pass.branch.tip };
  const comesAndGoes = shape === "intermittent" && classified.class !== "stale-build";
  const state = !comesAndGoes
    ? steadyState(progress)
    : inquiry.onset
      ? intermittentState(progress)
      : flakeState(breakages, builders);
  const standing = {
    class: classified.class,
    state,
    remedy:
      course.remedy?.kind ??
      (state !== "ended" ? null : blamed && unresolved(symptoms).length === 0 ? "fixed" : "recovered"),
    intermittent: comesAndGoes,
    sightings: sightingsOf(breakages),
    unresolvedBuilders: uniq(open.map(({ builderId }) => builderId)).length,
  } satisfies Standing;
  return {
    core,
    breakages,
    open,
    builders,
    inquiry,
    example,
    course,
    classified,
    standing,
    suspects: blamed ? marked : NOBODY,
  };
}
