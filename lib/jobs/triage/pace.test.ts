import { expect, test } from "vitest";
import { storeBuilds } from "@/lib/db/builds";
import { instancePerTest } from "@/lib/testing/instance";
import { Scenario } from "@/lib/testing/scenario";
import { noteRound, restWhileBuildsCome } from "./pace";

const instance = instancePerTest();

test("triage rests after a round only while builds are on their way", async () => {
  const { source, branchId } = await Scenario.start(instance);
  // A rest would end at once in the signal's error.
  const rest = () => restWhileBuildsCome({ ...instance, signal: AbortSignal.abort() }, branchId);
  const afterRound = (milliseconds) => (noteRound(branchId, milliseconds), rest());
  await expect(afterRound(1000)).resolves.toBeUndefined();

  await storeBuilds(instance.db, source, [{ builder: "a", number: 1, result: "failure", startedAt: new Date() }]);
  await expect(afterRound(1000)).rejects.toThrow("aborted");
  await expect(afterRound(0)).resolves.toBeUndefined();

  await instance.db.build.updateMany({ data: { attempts: 1 } });
  await expect(afterRound(1000), "a build that could not be read").resolves.toBeUndefined();
});
