"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { useState, type ReactNode } from "react";
import { IconButton } from "./button";

interface DialogProps {
  title: string;
  description: ReactNode;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. Only Escape and its buttons close it: a stray click must not lose typed text. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps) {
  const [opener] = useState(() => globalThis.document?.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim p-3 sm:py-[8vh]">
          <Primitive.Content
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
            className={clsx("popover relative mx-auto flex flex-col gap-3 p-4", wide ? "max-w-3xl" : "max-w-lg")}
          >
            <div className="pr-8">
              <Primitive.Title className="text-base font-semibold wrap-anywhere">{title}</Primitive.Title>
              <Primitive.Description className="wrap-anywhere text-muted">{description}</Primitive.Description>
            </div>
            {children}
            <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-3 right-3" />
          </Primitive.Content>
        </Primitive.Overlay>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }) {
  return <div className="flex flex-wrap justify-end gap-2">{children}</div>;
}
