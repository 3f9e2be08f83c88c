"use client";

import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

/** `trigger` is a Button or IconButton. */
export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content align="end" sideOffset={4} collisionPadding={8} className="popover min-w-44 p-1">
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem({
  icon: Icon,
  children,
  ...props
}: DropdownMenu.DropdownMenuItemProps & { icon?: LucideIcon }) {
  return (
    <DropdownMenu.Item
      className="flex cursor-pointer items-center gap-2 rounded px-2 py-1.5 outline-none data-disabled:opacity-55 data-highlighted:bg-accent-soft"
      {...props}
    >
      {Icon && <Icon aria-hidden className="size-3.5 text-muted" />}
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="my-1 border-t" />;
}
