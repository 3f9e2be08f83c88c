import { chromium, type Browser } from "@playwright/test";
import { median } from "es-toolkit";
import { paths } from "@/components/ui/paths";
import { findOrInstallChromium } from "@/e2e/support/chromium";
import type { Cell } from "../measure";
import { at } from "../simulator/dice";
import type { Samples } from "./samples";
import type { Stage } from "./stage";

const ROUNDS = 5;

const pagesFor = (s: Samples, round: number): Record<string, string> => ({
  "/": "/",
  "/incidents/ID": paths.incident(at(s.incidents, round)),
  "/bots": "/bots",
  "/bots/ID": paths.bot(at(s.bots, round)),
  "/builds/ID": paths.build(at(s.builds, round)),
  "/logs/ID (million lines)": paths.log(s.longLog, 900_000),
  "/commits": "/commits",
  "/commits/REV": paths.commit(at(s.commits, round)),
  "/reverts": "/reverts",
  "/tests": "/tests",
  "/tests?name=": paths.test(at(s.tests, round)),
  "/search": paths.search("load"),
  "/paste": "/paste",
  "/settings": "/settings",
});

/** Runs in the page: notes when it has stopped loading, and a frame has been drawn since. */
const WATCH_PAINT = `window.painted = new Promise(function (resolve) {
  (function look() {
    const loaded = document.querySelector("main h1") && !document.querySelector("[aria-busy=true]");
    requestAnimationFrame(loaded ? () => resolve(performance.now()) : look);
  })();
})`;

/** With an empty browser cache. */
async function timePaint(browser: Browser, url: string): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(WATCH_PAINT);
  await page.goto(url, { waitUntil: "commit" });
  return page.evaluate<number>("window.painted").finally(() => page.close());
}

export async function timePages({ product, samples }: Stage): Promise<Cell[][]> {
  const browser = await chromium.launch({ executablePath: findOrInstallChromium() });
  const times = new Map<string, number[]>();
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, path] of Object.entries(pagesFor(samples, round))) {
        times.set(name, [...(times.get(name) ?? []), await timePaint(browser, product.url + path)]);
      }
    }
  } finally {
    await browser.close();
  }
  return [...times].map(([name, each]) => [name, median(each)]);
}
