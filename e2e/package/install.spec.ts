import { mkdir, mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { startLab } from "@/e2e/lab/lab";
import { expect, watchedTest as test } from "@/e2e/pages/fixtures";
import { botsheriff, startProduct } from "@/e2e/support/product";
import { packageRoot } from "@/lib/package";

const QUIETLY = ["--no-audit", "--no-fund", "--prefer-offline"];

const INSTALLS = {
  async "a packed tarball"(folder) {
    await execa("npm", ["pack", "--pack-destination", folder], { cwd: packageRoot });
    const [tarball] = await readdir(folder);
    await execa("npm", ["install", "--global", "--prefix", folder, ...QUIETLY, path.join(folder, tarball)], {
      cwd: folder,
    });
    return path.join(folder, "bin", "botsheriff");
  },
  async "a git URL"(folder) {
    await mkdir(path.join(folder, "node_modules"));
    await execa("npm", ["install", ...QUIETLY, `git+${pathToFileURL(packageRoot)}`], { cwd: folder });
    return path.join(folder, "node_modules", ".bin", "botsheriff");
  },
};

for (const [origin, install] of Object.entries(INSTALLS)) {
  test.describe(`installed from ${origin}`, () => {
    let folder, bin;

    test.beforeAll(async () => {
      folder = await mkdtemp(path.join(tmpdir(), "botsheriff-install-"));
      bin = await install(folder);
    });
    test.afterAll(() => rm(folder, { recursive: true, force: true }));

    test("it serves the demo", async ({ page }) => {
      const demo = await startProduct("demo", { bin });
      try {
        await page.goto(demo.url);
        await page.locator("a[href^='/incidents/']").first().click();
        await expect(page.getByRole("heading", { name: "Suspects" })).toBeVisible();
      } finally {
        await page.close();
        await demo.stop();
      }
    });

    test("it follows the lab", async ({ page }) => {
      const lab = await startLab();
      const product = await startProduct("serve", { bin });
      try {
        const added = await botsheriff(
          ["source", "add", lab.url, "--repo", lab.repository, "--data", product.dataDir],
          { bin },
        );
        expect(added.exitCode, added.stderr).toBe(0);
        await page.goto(`${product.url}/bots`);
        await expect(page.locator("a[href^='/bots/']").first()).toBeVisible();
        // The story is cut short once its first build is on the page.
        lab.play().catch(() => {});
        await expect(page.locator("a[href^='/builds/']").first()).toBeVisible({ timeout: 120_000 });
      } finally {
        await page.close();
        await product.stop();
        await lab.stop();
      }
    });
  });
}
