import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { Notices } from "@/components/shell/notices";
import { Providers } from "@/components/shell/providers";
import { THEME_COOKIE, themeOf } from "@/components/shell/theme";
import "./globals.css";

// Each response carries its own script nonce.
export const dynamic = "force-dynamic";

export const metadata: Metadata = {
  title: { default: "botsheriff", template: "%s · botsheriff" },
  description: "What broke, which commit did it, how to reproduce it, and what to do now.",
  icons: "/icon.svg",
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme}>
      <body>
        <Providers>
          <a href="#content" className="popover fixed top-2 left-2 px-3 py-2 not-focus:sr-only">
            Skip to the content
          </a>
          <Header theme={theme} />
          <main id="content" className="mx-auto flex max-w-360 flex-col gap-4 px-3 pt-4 pb-12 sm:px-6">
            <Notices />
            {children}
          </main>
        </Providers>
      </body>
    </html>
  );
}
