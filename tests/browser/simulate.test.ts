import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES, withWorkers } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

for (const workers of [1, 3]) {
  pageTest(
    `${workers} workers simulate what the command does`,
    async (page) => {
      const matches = async (table: string, title: string, ...words: string[]) => {
        await page.click("Run");
        await page.click(`Table: ${title}`);
        assertSameTable(
          String(await page.download(`Download the ${table} table as TSV`)),
          command("simulate", ...words),
        );
      };
      await page.go("simulate");
      await page.enter("Features", "4500");
      await matches("null", "False positives", "null", "--features", "4500");
      await page.click("Rare markers");
      await page.enter("Replicates", "4");
      await page.choose("Added as", "Whole counts");
      await matches("markers", "Scores", "markers", "--runs", "4", "--whole-counts");
      const files = ["model.tsv", "model.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
      await page.click("Your own study");
      await page.upload(files);
      await page.tab.waitForSelector(".controls");
      await matches("power", "Means", "power", ...files);
    },
    { before: withWorkers(workers) },
  );
}

pageTest("a long simulation is estimated first, fills in, and can be cancelled", async (page) => {
  await page.go("simulate");
  await page.enter("Features", "10000000");
  await page.enter("Samples a group", "200, 300");
  await page.click("Run");
  assert.match(await page.text(".long-run"), /would take about \d+ (second|minute|hour)/);
  await page.tab.click(".long-run button");
  await page.tab.waitForSelector(".exhibit canvas");
  await page.tab.waitForSelector(".progress", { visible: true });
  await page.click("Cancel");
  assert.match(await page.text(".exhibit"), /stopped before the end/);
});
