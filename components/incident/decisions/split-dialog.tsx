import { uniq, xor } from "es-toolkit";
import { useState } from "react";
import { Cause } from "@/components/evidence/cause";
import { SearchInput } from "@/components/ui/inputs";
import { LoadMore } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useIncidentTests } from "../tests-section";
import { Choice, Choices } from "./choices";
import { DecisionDialog, type DialogProps } from "./decision-dialog";

/** The values that are ticked, and the props of each one's check box. */
function useTicks<Value>() {
  const [values, setValues] = useState<Value[]>([]);
  const box = (value: Value) => ({
    type: "checkbox",
    checked: values.includes(value),
    onChange: () => setValues(xor(values, [value])),
  });
  return [values, box] as const;
}

export function SplitDialog(props: DialogProps) {
  const { incident } = props;
  const [signatures, signatureBox] = useTicks<string>();
  const [tests, testBox] = useTicks<string>();
  const [builderIds, builderBox] = useTicks<number>();
  const [filter, setFilter] = useState("");
  const listed = useIncidentTests(incident.id, filter);
  const ways = [
    { value: "causes", title: "Causes", count: signatures.length, of: incident.signatureCount },
    { value: "tests", title: "Tests", count: tests.length, of: incident.testCount },
    { value: "bots", title: "Bots", count: builderIds.length, of: incident.builderCount },
  ].filter(({ of }) => of > 1);
  const [way, setWay] = useState(ways[0]?.value ?? "bots");
  return (
    <DecisionDialog
      {...props}
      wide
      title={`Split incident ${incident.id}`}
      description="For two causes that show as one incident. What you tick becomes an incident of its own."
      verb="Split off"
      decision={ways.some(({ count }) => count > 0) ? () => ({ kind: "split", signatures, tests, builderIds }) : null}
    >
      <Tabs label="Split by" tabs={ways} value={way} onChange={setWay}>
        {way === "tests" && (
          <SearchInput
            label="Filter the tests"
            maxLength={200}
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
          />
        )}
        <Choices label="What to split off">
          {way === "causes" &&
            incident.signatures.map((cause) => (
              <Choice key={cause.signature} {...signatureBox(cause.signature)}>
                <Cause failure={cause} />
              </Choice>
            ))}
          {way === "tests" &&
            uniq(listed.tests.map(({ test }) => test)).map((test) => (
              <Choice key={test} {...testBox(test)}>
                <span className="code">{test}</span>
              </Choice>
            ))}
          {way === "tests" && <LoadMore query={listed.query} />}
          {way === "bots" &&
            incident.bots.map(({ builder }) => (
              <Choice key={builder.id} {...builderBox(builder.id)}>
                {builder.name}
              </Choice>
            ))}
        </Choices>
      </Tabs>
    </DecisionDialog>
  );
}
