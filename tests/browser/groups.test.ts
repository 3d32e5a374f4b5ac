// Studies of three groups, in which the samples of one contrast are not those of the whole study.

import assert from "node:assert/strict";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { type Page, withoutPublicData } from "./page";
import { assertSameTable, command, pageTest, studyOf, threeGroups } from "./suite";

/** Of 20 patients, 10 come at baseline and week 4, 6 at baseline and week 8, and 4 twice in week 8. */
function visits() {
  const weeksOf = (patient: number) => {
    if (patient < 10) return ["baseline", "week4"];
    return patient < 16 ? ["baseline", "week8"] : ["week8", "week8"];
  };
  const rows = Array.from({ length: 20 }, (_, patient) =>
    weeksOf(patient).map((week, visit) => [`P${patient}-${visit}`, week, `P${patient}`]),
  );
  return studyOf([["sample", "group", "patient"], ...rows.flat()]);
}

/** Waits for every part of the Overview, and gives the size of each group in the boxes of alpha diversity. */
async function overviewSizes(page: Page): Promise<Record<string, number>> {
  await page.click("Overview");
  await page.idle();
  assert.equal(await page.text(".problems, .exhibit.stale"), "");
  assert.ok(await page.tab.$("canvas[aria-label^=Principal]"));
  assert.doesNotMatch(await page.text(".findings"), /\binf\b|NaN/);
  const chart = await page.tab.$eval(
    '[aria-label="Alpha diversity"] .save button',
    (button) => button.ariaLabel,
  );
  const labels = [...String(await page.download(chart)).matchAll(/<text[^>]*>\s*([^<]*?)\s*<\/text>/g)];
  const texts = labels.map(([, text]) => text).join(" ");
  return Object.fromEntries(
    [...texts.matchAll(/(\w+) \(?n = (\d+)/g)].map(([, group, size]) => [group, Number(size)]),
  );
}

pageTest(
  "the design question counts the whole study, and the Overview ends with the right n",
  async (page) => {
    await page.drop(...visits());
    assert.match(await page.text(".question"), /The 40 samples come from only 20 subjects/);
    await page.click("Compare 20 subjects");
    await page.click("Continue");
    const apart = await overviewSizes(page);
    assert.equal(apart.baseline + apart.week4 + apart.week8, 20);

    await page.choose("Samples are", "Paired");
    assert.deepEqual(await overviewSizes(page), { baseline: 16, week4: 10, week8: 6 });
  },
);

pageTest(
  "HMP2 is asked about as a whole, and its Overview ends when it is stratified by collection",
  async (page) => {
    const folder = join(PUBLIC_DATA, "data/files/maaslin2-hmp2");
    await page.drop(join(folder, "HMP2_taxonomy.tsv"), join(folder, "HMP2_metadata.tsv"));
    await page.tab.locator('::-p-xpath(//button[strong="diagnosis"])').click();
    await page.idle();
    assert.match(await page.text(".question"), /The 1,595 samples come from only 130 subjects/);
    await page.click("Continue");
    assert.deepEqual(await overviewSizes(page), { CD: 65, UC: 38, nonIBD: 27 });
    await page.choose("Stratify by", "collection");
    assert.deepEqual(Object.keys(await overviewSizes(page)).sort(), ["CD", "UC", "nonIBD"]);
  },
  { skip: withoutPublicData },
);

pageTest("Compare gives the command's table for the contrast on show", async (page) => {
  const files = threeGroups();
  const rules = "hle,hle:95,hle:99,hle:99.9,ancombc2:none,ancombc2:holm,ancombc2:bh,linda:bh";
  await page.drop(...files);
  await page.click("Compare");
  for (const test of ["DrugA", "DrugB"]) {
    await page.click(`${test} vs Control`);
    assert.match(await page.text(".exhibit .notes"), new RegExp(`samples of ${test} and Control alone`));
    assertSameTable(
      String(await page.download("Download the markers-by-method table as TSV")),
      command("compare", ...files, "--test", test, "--methods", rules),
    );
  }
});
