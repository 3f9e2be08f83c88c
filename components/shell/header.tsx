"use client";

import clsx from "clsx";
import Image from "next/image";
import { usePathname } from "next/navigation";
import { AccountMenu } from "@/components/account/account-menu";
import { Link } from "@/components/ui/link";
import { tabClass } from "@/components/ui/tab-class";
import { Commands } from "./commands";
import { DemoLabel } from "./notices";
import { pageAt, PAGES } from "./pages";
import type { Theme } from "./theme";
import { ThemeToggle } from "./theme-toggle";

export function Header({ theme }: { theme: Theme }) {
  const current = pageAt(usePathname());
  return (
    <header className="z-30 border-b bg-surface lg:sticky lg:top-0">
      <div className="mx-auto flex max-w-360 flex-wrap items-center gap-x-4 px-3 sm:px-6">
        <Link href="/" plain className="flex h-11 items-center gap-2 text-base font-semibold tracking-tight">
          <Image src="/icon.svg" alt="" width={20} height={20} loading="eager" />
          botsheriff
        </Link>
        <DemoLabel />
        <nav
          aria-label="Pages"
          className="flex overflow-x-auto max-lg:order-last max-lg:w-full max-sm:justify-between lg:h-11"
        >
          {PAGES.map((page) => (
            <Link
              key={page.href}
              href={page.href}
              plain
              aria-current={page === current ? "page" : undefined}
              className={clsx(tabClass, "max-sm:px-0.5 max-sm:text-xs")}
            >
              {page.title}
            </Link>
          ))}
        </nav>
        <div className="ml-auto flex items-center gap-1">
          <Commands />
          <ThemeToggle initial={theme} />
          <AccountMenu />
        </div>
      </div>
    </header>
  );
}
