"use client";

import type { ComponentProps, ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/states";

interface FormDialogProps<Input> extends Omit<ComponentProps<typeof Dialog>, "children"> {
  mutation: {
    mutate: (input: Input, options: { onSuccess: () => void }) => void;
    isPending: boolean;
    error: Error | null;
  };
  inputOf: (form: HTMLFormElement) => Input;
  action?: string;
  danger?: boolean;
  children?: ReactNode;
}

/** Closes once the server has taken the form; a refusal leaves what was typed. */
export function FormDialog<Input>(props: FormDialogProps<Input>) {
  const { mutation, inputOf, action = "Save", danger, children, ...dialog } = props;
  return (
    <Dialog {...dialog}>
      <form
        className="flex flex-col gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          mutation.mutate(inputOf(event.currentTarget), { onSuccess: dialog.onClose });
        }}
      >
        {children}
        <ErrorNotice error={mutation.error} />
        <DialogActions>
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={mutation.isPending}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
