// The searchable menus: they reach every entry, and only Enter or a click chooses one.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import { FIXTURES, type Page } from "./page";
import { assertSameTable, command, pageTest, unevenStudy } from "./suite";

const field = (page: Page, label: string) =>
  page.tab.locator(`::-p-aria([name="${label}"][role="combobox"])`);

async function press(page: Page, ...keys: ("ArrowDown" | "ArrowUp" | "Enter" | "Escape" | "Tab")[]) {
  for (const key of keys) await page.tab.keyboard.press(key);
  await page.idle();
}

pageTest("arrow keys in a menu commit nothing", async (page) => {
  await page.drop(...["table.tsv", "samples.tsv"].map((name) => join(FIXTURES, "diversity", name)));
  await page.click("Overview");
  for (const label of ["Samples left out", "Stratify by", "Keep only"]) {
    await field(page, label).click();
    await press(page, "Enter", "ArrowDown", "ArrowDown", "ArrowUp", "Escape", "Enter", "ArrowDown", "Tab");
    assert.equal(await page.tab.$(".chips button"), null, label);
  }
  await field(page, "Samples left out").click();
  await press(page, "ArrowDown", "ArrowDown");
  await page.tab.evaluate(axe.source);
  const { violations } = await page.tab.evaluate("axe.run('.exhibit .picker', { preload: false })");
  assert.deepEqual(
    violations.map(({ id }) => id),
    [],
  );
  const second = await page.text("[role=option]:nth-child(2)");
  await press(page, "Enter");
  assert.equal((await page.text(".exhibit .chips button")).trim(), second);
});

pageTest("any of 2,100 samples can be left out", async (page) => {
  await page.drop(...unevenStudy(12, 2100));
  await page.click("Overview");
  // In the order of their IDs, S999 is the last sample.
  await field(page, "Samples left out").click();
  await page.tab.keyboard.type("s999");
  await page.tab.locator("[role=option]").click();
  await page.tab.waitForSelector('[aria-label="Remove S999"]');
});

pageTest("any feature can be found and chosen as the reference", async (page) => {
  const files = unevenStudy(3000, 12);
  await page.drop(...files);
  await page.click("Scale, depth and seed");
  await page.choose("Scale", "Log ratio to a feature (ALR)");
  // F271 is among the rarest features, and its name is also the start of ten others.
  await field(page, "Reference feature").click();
  await page.tab.keyboard.type("f271");
  await page.tab.waitForSelector("[role=option]");
  await press(page, "Enter");
  assertSameTable(
    String(await page.download("Download the table as TSV")),
    command("analyze", ...files, "--scale", "alr", "--denominator", "F271"),
  );
});
