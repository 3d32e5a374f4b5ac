import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

const FILES = ["table.tsv", "samples.tsv", "tree.nwk"].map((name) => join(FIXTURES, "diversity", name));

pageTest(
  "the overview gives the command's tests, and a button leaves a sample out until it is put back",
  async (page) => {
    await page.drop(...FILES);
    await page.click("Overview");
    await page.tab.waitForSelector("canvas[aria-label^=ROC]");
    await page.choose("Distance", "Weighted UniFrac");
    await page.choose("Colour by", "Site");
    const native = command("diversity", ...FILES, "--metrics", "weighted_unifrac").split("\n");
    for (const [title, name, lines] of [
      ["Shifts in", "alpha-tests", [1, 5]],
      ["Tests of", "beta-tests", [5, 8]],
      ["Area under", "auc", [8, 9]],
    ] as const) {
      await page.click(`Table: ${title}`);
      assertSameTable(
        String(await page.download(`Download the ${name} table as TSV`)),
        [native[0], ...native.slice(...lines)].join("\n"),
        1e-9,
      );
    }

    const ordination = "canvas[aria-label^=Principal]";
    const samples = () =>
      page.tab.$eval(ordination, (canvas) => Number(/(\d+) samples/.exec(canvas.ariaLabel)[1]));
    const before = await samples();
    const canvas = await page.tab.$(ordination);
    await canvas.scrollIntoView();
    const { x, y, width, height } = await canvas.boundingBox();
    for (let step = 0; !(await page.tab.$(".tooltip")); step++)
      await page.tab.mouse.move(x + (width * (step % 40)) / 40, y + height / 3 + 20 * Math.floor(step / 40));
    const [sample] = (await page.text(".tooltip")).split("\n");
    const press = async (button: "left" | "right") => {
      await page.tab.mouse.down({ button });
      await page.tab.mouse.up({ button });
      await page.idle();
    };
    await press("right");
    assert.equal(await page.tab.$(".pinned, .chips button"), null);
    await press("left");
    assert.equal(await page.tab.$(".chips button"), null);
    await page.click(`Leave ${sample} out of the analysis`);
    await page.tab.waitForSelector(`[aria-label="Remove ${sample}"]`);
    await page.idle();
    await page.click("Results");
    assertSameTable(
      String(await page.download("Download the table as TSV")),
      command("analyze", ...FILES, "--exclude", sample),
    );
    await page.click(`Remove ${sample}`);
    await page.click("Overview");
    await page.tab.waitForSelector(ordination);
    assert.equal(await samples(), before);
  },
);
