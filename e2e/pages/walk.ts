import type { Page } from "@playwright/test";
import { expectAccessible, expectFitsPhone } from "./fixtures";

export const region = (page: Page, name: string | RegExp) => page.getByRole("region", { name, exact: true });

export async function openTab(page: Page, name: string): Promise<void> {
  const tab = page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name });
  await tab.click();
  // Until then, the fields of the page before would take what is typed.
  await page.waitForURL(new URL((await tab.getAttribute("href")) ?? "", page.url()).href);
}

/** The page as it stands passes axe in light and dark, and fits a phone. */
export async function expectSound(page: Page): Promise<void> {
  await expectAccessible(page);
  await expectFitsPhone(page);
}
