// Writes the pictures in docs/images from the demo. Run `npm run build` first.
import path from "node:path";
import { chromium, type Locator, type Page } from "@playwright/test";
import { incidentOf } from "@/e2e/pages/demo-incidents";
import { startFilingDemo, type FilingDemo } from "@/e2e/pages/filing-demo";
import { settled } from "@/e2e/pages/fixtures";
import { region } from "@/e2e/pages/walk";
import { findOrInstallChromium } from "@/e2e/support/chromium";
import { packageRoot } from "@/lib/package";

async function takeAll(page: Page, demo: FilingDemo): Promise<void> {
  async function take(name: string, subject: Locator | { height: number }): Promise<void> {
    await settled(page);
    await page.mouse.move(0, 0);
    const file = { path: path.join(packageRoot, "docs", "images", `${name}.png`) };
    await ("height" in subject
      ? page.screenshot({ ...file, clip: { x: 0, y: 0, width: 1280, ...subject } })
      : subject.screenshot(file));
  }
  const press = (name: string) => page.getByRole("button", { name }).click();

  await page.goto("/");
  await take("incidents", { height: 530 });

  await page.goto(`/incidents/${(await incidentOf(demo, "miscompile")).id}`);
  await take("incident", { height: 896 });
  await take("range", region(page, "Commits by bot"));
  await press("Prepare the revert");
  await page.getByRole("button", { name: "Preview" }).waitFor();
  await take("revert", page.getByRole("dialog"));

  await page.goto(`/incidents/${(await incidentOf(demo, "collapsed")).id}`);
  await press("Bisect by hand");
  await page.getByRole("group", { name: "Next probe" }).waitFor();
  await take("bisection", region(page, "Bisection"));
}

const demo = await startFilingDemo();
const browser = await chromium.launch({ executablePath: findOrInstallChromium(), args: ["--disable-lcd-text"] });
try {
  await takeAll(await browser.newPage({ baseURL: demo.url, viewport: { width: 1280, height: 900 } }), demo);
} finally {
  await browser.close();
  await demo.stop();
}
