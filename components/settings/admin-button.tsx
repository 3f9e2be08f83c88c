"use client";

import { useState, type ReactNode } from "react";
import { useIsAdmin } from "@/components/account/use-account";
import { Button, type ButtonProps } from "@/components/ui/button";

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
