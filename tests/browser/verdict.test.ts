// The default list of markers on the page.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES, IBD, withoutPublicData } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

const COUNTS = ["counts.tsv", "counts.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
const TSV = "Download the table as TSV";

pageTest("the paper's rule is one click away, and one click back", async (page) => {
  await page.drop(...COUNTS);
  const byRate = await page.counts();
  await page.click("Use the paper's rule");
  assertSameTable(String(await page.download(TSV)), command("analyze", ...COUNTS, "--rule", "interval"));
  await page.click("Control the false discovery rate");
  assert.deepEqual(await page.counts(), byRate);
});

pageTest("a typed decimal comma is a decimal mark", async (page) => {
  await page.drop(...COUNTS);
  const field = await page.tab.evaluateHandle(
    () =>
      [...document.querySelectorAll("label")].find((own) => own.textContent === "False discovery rate")
        .control,
  );
  await field.evaluate((input) => {
    input.focus();
    input.select();
  });
  await page.tab.keyboard.type("0,1");
  await page.tab.keyboard.press("Tab");
  await page.idle();
  assert.match(await page.text(".headline h2"), /10% false discovery rate/);
});

pageTest(
  "markers that follow a common shift are checked on the page as by the command",
  async (page) => {
    const files = [join(IBD, "data_counts.tsv"), join(IBD, "meta.tsv")];
    await page.drop(...files);
    await page.choose("Rank", "Genus");
    assert.match(await page.text(".headline"), /also hold against the typical feature: \d+ of \d+/);
    assertSameTable(String(await page.download(TSV)), command("analyze", ...files, "--rank", "genus"));
  },
  { skip: withoutPublicData },
);
