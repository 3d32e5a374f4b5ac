import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { ROOT } from "../../www/build/toolchain";
import { FIXTURES, IBD, PAGE, withoutPublicData, withWorkers } from "./page";
import { assertSameTable, command, pageTest, unevenStudy } from "./suite";

const COUNTS = ["counts.tsv", "counts.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
const TSV = "Download the table as TSV";

for (const workers of [1, 3]) {
  pageTest(
    `${workers} workers give the command's table, rarefying included`,
    async (page) => {
      const files = unevenStudy(1500, 60);
      await page.drop(...files);
      assert.equal(await page.tab.evaluate("workers.length"), workers);
      assert.match(await page.text(".headline"), /would by chance.*thinned to match/s);
      assertSameTable(String(await page.download(TSV)), command("analyze", ...files));
    },
    { before: withWorkers(workers) },
  );
}

pageTest("settings apply at once, and one that leaves nothing can be undone", async (page) => {
  await page.drop(...COUNTS);
  await page.choose("Scale", "As given");
  await page.choose("Equalise depth", "Never");
  await page.choose("Confidence level", "99%");
  await page.choose("Reference group", "case");
  const words = "--scale none --rarefy none --confidence 0.99 --reference case".split(" ");
  assertSameTable(String(await page.download(TSV)), command("analyze", ...COUNTS, ...words));
  await page.choose("Equalise depth", "Rarefy to a set depth");
  await page.enter("Reads a sample", "9999999");
  assert.match(await page.text(".refusal"), /fewer than 9,999,999 reads/);
  await page.click("Defaults");
  assertSameTable(String(await page.download(TSV)), command("analyze", ...COUNTS, "--reference", "case"));
});

pageTest("the table, the charts and the feature view are linked", async (page) => {
  await page.drop(...COUNTS);
  await page.tab.focus(".listing tbody tr:nth-child(1) button");
  await page.tab.keyboard.press("ArrowDown");
  await page.idle();
  const second = await page.text(".listing tbody tr:nth-child(2) .name");
  assert.equal(await page.text(".feature h2"), second);

  const ring = await page.tab.$(".charts .highlight.selected");
  await page.tab.click(".listing tbody tr:nth-child(5) button");
  await page.tab.click(".listing tbody tr:nth-child(2) button");
  await ring.scrollIntoView();
  const { x, y } = await ring.boundingBox();
  await page.tab.$eval(".listing tbody tr:nth-child(5) button", (button) => button.click());
  await page.tab.mouse.click(x + 8, y + 8);
  await page.idle();
  assert.deepEqual([await page.text(".feature h2"), await page.text(".tooltip strong")], [second, second]);

  await page.tab.mouse.move(x - 30, y - 10);
  await page.tab.mouse.down();
  await page.tab.mouse.move(x + 40, y + 40);
  await page.tab.mouse.up();
  await page.click("Reset zoom");

  await page.choose("Show", "Markers");
  assert.match(
    await page.text(".listing [role=status]"),
    new RegExp(`^${(await page.counts())[0]} features`),
  );
  await page.enter("Present in at least", "60");
  await page.tab.type("[type=search]", "asv01");
  assert.match(await page.text(".listing .notes"), /ASV01 was not tested.*prevalence filter/);
});

pageTest("every chart downloads as SVG and PNG", async (page) => {
  await page.drop(...COUNTS);
  for (const [tab, name] of [
    ["Volcano", "volcano"],
    ["Forest", "forest"],
    ["HLE-boxes", "boxes"],
    ["Volcano", "feature"],
  ]) {
    await page.click(tab);
    assert.match(
      String(await page.download(`Download the ${name} chart as SVG`)),
      /^<svg.*control.*<\/svg>/s,
    );
    const image = await page.download(`Download the ${name} chart as PNG`);
    assert.ok(image.toString("latin1", 1, 4) === "PNG" && image.readUInt32BE(16) > 1200);
  }
});

pageTest("a long job can be cancelled and run again", async (page) => {
  await page.drop(...unevenStudy(12_000, 600));
  const before = await page.counts();
  await page.tab.evaluate(`
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".progress")?.textContent.startsWith("Testing")) return;
      observer.disconnect();
      document.querySelector(".progress button").click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true })`);
  await page.enter("Present in at least", "50");
  assert.match(await page.text(".interrupted"), /stopped.*earlier settings/);
  assert.deepEqual(await page.counts(), before);
  await page.click("Run it again");
  assert.ok((await page.counts())[1] < before[1]);
});

pageTest("the page forbids every connection and holds no path of its builder", async (page) => {
  const policy = await page.tab.$eval("meta[http-equiv]", (meta) => meta.content);
  assert.match(policy, /default-src 'none'; connect-src 'none'/);
  const core = gunzipSync(Buffer.from(await page.text("#core"), "base64")).toString("latin1");
  for (const text of [core, readFileSync(PAGE, "latin1")])
    assert.ok(!text.includes(".cargo") && !text.includes(ROOT));
});

for (const table of ["data_counts.tsv", "data_tss.tsv"]) {
  pageTest(
    `the IBD study gives the paper's Table 5 from ${table}`,
    async (page) => {
      const files = [join(IBD, table), join(IBD, "meta.tsv")];
      await page.drop(...files);
      await page.click("Use the paper's rule");
      await page.click("Keep host reads");
      assert.deepEqual(await page.counts(), [288, 2600]);
      await page.click("The paper's settings");
      assertSameTable(String(await page.download(TSV)), command("analyze", ...files, "--preset", "paper"));
      const published = {
        "95%": [3, 5, 11, 24, 47, 20, 24],
        "99%": [3, 3, 10, 22, 42, 19, 22],
        "99.9%": [2, 3, 5, 15, 28, 13, 15],
      };
      for (const [level, markers] of Object.entries(published)) {
        await page.choose("Confidence level", level);
        assert.deepEqual((await page.text(".ranks strong")).split("\n").map(Number), markers);
        assert.deepEqual(await page.counts(), [markers.reduce((a, b) => a + b), 343]);
      }
    },
    { skip: withoutPublicData },
  );
}
