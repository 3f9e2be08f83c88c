import { useAccount } from "@/components/account/use-account";
import { Button, type ButtonProps } from "./button";

/** A button for what only a triager may do. A reader finds it disabled, with the reason. */
export function ActionButton({ disabled, title, ...props }: ButtonProps) {
  const isReader = useAccount()?.role === "reader";
  return <Button disabled={disabled || isReader} title={isReader ? "Needs the triager role" : title} {...props} />;
}
