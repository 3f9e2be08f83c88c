import type { ReactNode } from "react";

/** Labels on the left, values on the right. */
export function Facts({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-1">{children}</dl>;
}

/** Shows nothing where there is no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }) {
  if (children === null || children === undefined || children === false || children === "") return null;
  return (
    <>
      <dt className="caption">{label}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}
