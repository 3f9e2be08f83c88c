import type { Page } from "@playwright/test";
import { expectAccessible, expectFitsPhone } from "./fixtures";

export const region = (page: Page, name: string | RegExp) => page.getByRole("region", { name, exact: true });

export function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();
}

/** The page as it stands passes axe in light and dark, and fits a phone. */
export async function expectSound(page: Page): Promise<void> {
  await expectAccessible(page);
  await expectFitsPhone(page);
}
