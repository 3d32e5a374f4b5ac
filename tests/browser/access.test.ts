import assert from "node:assert/strict";
import axe from "axe-core";
import { LESSONS, type Page } from "./page";
import { pageTest } from "./suite";

async function assertUsable(page: Page) {
  await page.tab.evaluate(axe.source);
  const { violations } = await page.tab.evaluate("axe.run({ preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(
    await page.tab.evaluate("document.documentElement.scrollWidth <= innerWidth"),
    "the page scrolls sideways",
  );
}

for (const look of [{ dark: false }, { dark: true }, { dark: false, width: 375 }]) {
  pageTest(
    `no view has a serious axe violation: ${JSON.stringify(look)}`,
    async (page) => {
      await assertUsable(page);
      await page.click("Try an example");
      assert.match(await page.text(".steps"), /Simulated example/);
      assert.ok((await page.counts())[0] > 10);
      for (const view of [
        "Volcano",
        "Forest",
        "HLE-boxes",
        "Tipping",
        "Overview",
        "Compare",
        "Save and share",
        "What was read",
      ]) {
        await page.click(view);
        await assertUsable(page);
      }
      await page.go("simulate");
      await page.enter("Features", "500");
      await page.click("Run");
      await assertUsable(page);
      for (const lesson of [...LESSONS, "checklist"]) {
        await page.go(`learn/${lesson}`);
        await assertUsable(page);
      }
    },
    look,
  );
}
