"use client";

import { LogIn, LogOut, User } from "lucide-react";
import { usePathname } from "next/navigation";
import { Button, buttonClass } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { signInUrl } from "./sign-in-url";
import { useAccount } from "./use-account";

async function signOut(): Promise<void> {
  await fetch("/api/auth/sign-out", { method: "POST" });
  // A whole load, so that nothing read while signed in stays in memory.
  window.location.assign("/");
}

/** Nothing in the one-person mode. */
export function AccountMenu() {
  const page = usePathname();
  const account = useAccount();
  if (!account?.hasSignIn) return null;
  if (!account.signedIn) {
    return (
      <a href={signInUrl(page)} className={buttonClass({ size: "sm" })}>
        <LogIn aria-hidden className="size-3.5" />
        Sign in
      </a>
    );
  }
  const trigger = (
    <Button variant="ghost" size="sm" icon={User}>
      {account.name} ({account.role})
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuItem icon={LogOut} onSelect={() => void signOut()}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
