"use client";

import { useState, type ReactNode } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { useIsAdmin } from "./use-is-admin";

/** Opens a dialog that only an admin may use. The page tells everyone else why it is disabled. */
export function AdminButton({ opens, ...props }: ButtonProps & { opens: (close: () => void) => ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" disabled={!useIsAdmin()} onClick={() => setOpen(true)} {...props} />
      {open && opens(() => setOpen(false))}
    </>
  );
}
