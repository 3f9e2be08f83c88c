import type { ReactNode } from "react";

export function SettingRow({ title, actions, children }: Record<"title" | "actions" | "children", ReactNode>) {
  return (
    <li className="flex flex-col gap-1.5 p-3">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1">
        <h3 className="flex min-w-0 flex-wrap items-center gap-x-2 font-medium wrap-anywhere">{title}</h3>
        <div className="flex flex-wrap gap-1.5">{actions}</div>
      </div>
      {children}
    </li>
  );
}
