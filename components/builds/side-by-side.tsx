import type { ReactNode } from "react";

/** Sections that share a wide screen equally, however many of them show. */
export function SideBySide({ children }: { children: ReactNode }) {
  return <div className="grid auto-cols-fr items-start gap-4 empty:hidden lg:grid-flow-col">{children}</div>;
}
