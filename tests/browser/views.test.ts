// What the user chose to look at is saved with the analysis, and what an earlier release made still opens.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, PAGE, type Page, scratchFile } from "./page";
import { pageTest, threeGroups } from "./suite";

/** The menus and fields of each view, with a value that is not the default. */
const CHOICES = {
  Results: {
    Effect: "Cliff's δ",
    Test: "Welch t",
    "Adjust the p-values of all tests": "Holm",
    Show: "Higher in DrugB",
  },
  Overview: { Distance: "Jaccard", "Colour by": "clinic", "Bars by": "Class" },
  Compare: { "Sizes of each group": "4, 6", "Subsets at each size": "7" },
  "Save and share": { "Width of charts, mm": "120" },
};

/** Counts the analyses that the page asks its workers to plan. */
const COUNTING_ANALYSES = `
  globalThis.analyses = 0;
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, transfers) {
    if (message.path?.[0] === "analyze") analyses++;
    post.call(this, message, transfers);
  };`;

/** The state of the Results view that no labelled menu shows. */
async function resultsOnShow(page: Page) {
  return {
    pressed: await page.text(".findings [aria-pressed=true]"),
    search: await page.tab.$eval(".listing [type=search]", (input) => input.value),
    table: await page.text(".listing table"),
    order: await page.tab.$eval("[aria-sort]", (heading) => `${heading.textContent} ${heading.ariaSort}`),
    feature: await page.text(".feature h2"),
    isLog: await page.shown("Log axis"),
    biasFactor: await page.text(".slider span"),
  };
}

pageTest(
  "every view is saved and restored, and changing one runs no analysis",
  async (page, open) => {
    await page.drop(...threeGroups());
    await page.click("DrugB vs Control");
    for (const [view, choices] of Object.entries(CHOICES)) {
      await page.click(view);
      for (const [label, value] of Object.entries(choices)) await page.choose(label, value);
    }
    await page.click("Compare");
    await page.click("LinDA");
    await page.click("Results");
    await page.tab.type(".listing [type=search]", "Bacteria");
    await page.click("Feature");
    await page.click("Feature");
    await page.tab.click(".listing tbody tr:nth-child(2) button");
    await page.click("Columns");
    await page.click("Shift");
    await page.tab.keyboard.press("Escape");
    await page.click("Log axis");
    await page.click("Tipping points");
    await page.tab.focus(".slider input");
    await page.tab.keyboard.press("End");
    await page.idle();
    const before = await resultsOnShow(page);
    assert.match(before.pressed, /DrugB.*Tipping points/s);
    assert.match(before.table, /Shift/);
    assert.deepEqual([before.order, before.isLog, before.biasFactor], ["Feature descending", false, "10×"]);
    assert.equal(await page.tab.evaluate("analyses"), 1);

    await page.click("Save and share");
    const commandLine = await page.tab.$eval(".copyable textarea", (box) => box.value);
    assert.match(commandLine, /--adjust=holm.*--width=120 --bias-factor=10/);
    const saved = scratchFile("views.hlebox", await page.download("Save the analysis"));
    await page.enter("Width of charts, mm", "90");
    assert.match(await page.text("[aria-label=Save]"), /No unsaved changes/);

    const reader = await open({});
    await reader.drop(saved);
    await reader.tab.waitForSelector(".listing");
    assert.match(await reader.text(".provenance"), /equal the saved ones/);
    assert.deepEqual(await resultsOnShow(reader), before);
    await reader.click("Volcano");
    for (const [view, choices] of Object.entries(CHOICES)) {
      await reader.click(view);
      for (const [label, value] of Object.entries(choices))
        assert.equal(await reader.shown(label), value, label);
    }
    await reader.click("Compare");
    assert.equal(await reader.shown("LinDA, BH"), false);
  },
  { before: COUNTING_ANALYSES },
);

const formerly = (name: string) => readFileSync(join(FIXTURES, "saved", name), "utf8").trim();

/** The settings with which release 0.1.0 made both the shared page and the link. */
async function assertFormerSettings(page: Page) {
  await page.counts();
  const expected = {
    "Markers by": "LinDA",
    "Confidence level": "99%",
    Zeros: "Add 0.5",
    "Present in at least": "25",
  };
  for (const [label, value] of Object.entries(expected)) assert.equal(await page.shown(label), value);
}

pageTest("a page that was shared in format 1 opens, dropped or as the page itself", async (page, open) => {
  const element = formerly("format-1-shared.html");
  await page.drop(scratchFile("shared.html", `<!doctype html>\n<html><body>${element}</body></html>`));
  const app = readFileSync(PAGE, "utf8");
  const end = app.lastIndexOf("</body>");
  const carrier = await open({
    file: scratchFile("carrier.html", app.slice(0, end) + element + app.slice(end)),
  });
  for (const reader of [page, carrier]) {
    await reader.tab.waitForSelector(".provenance");
    assert.match(await reader.text(".provenance"), /equal the saved ones/);
    await assertFormerSettings(reader);
  }
});

pageTest("a settings link of format 1 applies to the files", async (_, open) => {
  const page = await open({ fragment: formerly("format-1-link.txt") });
  await page.tab.waitForSelector("::-p-text(This link holds settings)");
  await page.drop(...threeGroups());
  await assertFormerSettings(page);
});
