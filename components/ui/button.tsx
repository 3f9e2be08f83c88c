import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const VARIANTS = {
  default: "border-line-strong bg-surface text-ink hover:bg-sunken",
  primary: "border-transparent bg-accent text-surface hover:bg-accent/90",
  ghost: "border-transparent text-muted hover:bg-sunken hover:text-ink",
  danger: "border-line-strong bg-surface text-bad hover:bg-bad-soft",
};

const SIZES = { md: "min-h-8 px-3", sm: "min-h-6.5 px-2 text-xs", icon: "size-7" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
}

/** For a link that should look like a button. */
export function buttonClass({ variant = "default", size = "md" }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
    "disabled:opacity-55",
    VARIANTS[variant],
    SIZES[size],
  );
}

export interface ButtonProps extends ComponentProps<"button">, Look {
  icon?: LucideIcon;
  /** Shows a spinner and takes no second click. */
  busy?: boolean;
}

export function Button({ variant, size, icon, busy, disabled, className, onClick, children, ...props }: ButtonProps) {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button
      type="button"
      disabled={disabled}
      aria-disabled={busy || undefined}
      // A quick server answers between the clicks of a double click, and the second would act on what came next.
      onClick={
        busy === undefined ? onClick : (event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))
      }
      className={clsx(buttonClass({ variant, size }), className)}
      {...props}
    >
      {Icon && <Icon aria-hidden className={clsx("size-3.5 shrink-0", busy && "motion-safe:animate-spin")} />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" size="icon" aria-label={label} title={label} {...props} />;
}
