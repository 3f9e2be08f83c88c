"use client";

import { Tabs as Primitive } from "radix-ui";
import type { ReactNode } from "react";
import { formatCount } from "@/lib/triage/figures";
import { Badge } from "./badge";
import { tabClass } from "./tab-class";

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; title: string; count?: number }[];
  /** Keep it in the URL, with nuqs. */
  value: Value;
  onChange: (value: Value) => unknown;
  /** At the end of the row of tabs. */
  actions?: ReactNode;
  /** The chosen tab's content. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, tabs, value, onChange, actions, children }: TabsProps<Value>) {
  return (
    <Primitive.Root value={value} onValueChange={(next) => onChange(next as Value)} className="min-w-0">
      <div className="flex flex-wrap items-center justify-between gap-x-4 border-b">
        <Primitive.List aria-label={label} className="-mb-px flex max-w-full overflow-x-auto">
          {tabs.map((tab) => (
            <Primitive.Trigger key={tab.value} value={tab.value} className={tabClass}>
              {tab.title}
              {tab.count !== undefined && <Badge className="tabular-nums">{formatCount(tab.count)}</Badge>}
            </Primitive.Trigger>
          ))}
        </Primitive.List>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2 py-1">{actions}</div>}
      </div>
      <Primitive.Content value={value} className="flex flex-col gap-3 pt-3">
        {children}
      </Primitive.Content>
    </Primitive.Root>
  );
}
