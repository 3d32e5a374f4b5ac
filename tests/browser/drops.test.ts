// A drop that competes with loaded files is asked about, and never silently replaces or mixes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { FIXTURES, type Page, scratchFile } from "./page";
import { assertSameTable, COMMAND, command, pageTest } from "./suite";

const SAMPLES = Array.from({ length: 24 }, (_, sample) => sample);
const lines = (rows: unknown[][]) => rows.map((row) => row.join("\t")).join("\n");

/** The first five features are raised in the odd samples. */
function table(name: string, { prefix = "S", features = 40 } = {}) {
  const count = (feature: number, sample: number) =>
    ((feature * 31 + sample * sample * 17) % 23) + (feature < 5 && sample % 2 ? 30 : 1);
  const rows = Array.from({ length: features }, (_, feature) => [
    `k__Bacteria;g__G${feature >> 1};s__s${feature}`,
    ...SAMPLES.map((sample) => count(feature, sample)),
  ]);
  return scratchFile(name, lines([["id", ...SAMPLES.map((sample) => prefix + sample)], ...rows]));
}

function metadata(name: string, { prefix = "S", samples = SAMPLES, labels = ["lean", "obese"] } = {}) {
  const row = (sample: number) => [prefix + sample, labels[sample % 2], sample < 20 ? "north" : "south"];
  return scratchFile(name, lines([["sample", "Group", "Site"], ...samples.map(row)]));
}

const results = async (page: Page) => String(await page.download("Download the table as TSV"));

/** Runs the command that the page prints, beside copies of these files. */
async function assertCommandAgrees(page: Page, files: string[]) {
  const shown = await results(page);
  await page.click("Save and share");
  const printed = await page.tab.$eval(".copyable textarea", (box) => box.value);
  const folder = dirname(scratchFile("command.sh", printed));
  for (const file of files) copyFileSync(file, join(folder, basename(file)));
  execFileSync("sh", ["command.sh"], {
    cwd: folder,
    env: { PATH: `${dirname(COMMAND)}:${process.env.PATH}` },
    stdio: "pipe",
  });
  assertSameTable(readFileSync(join(folder, "hlebox-results/results.tsv"), "utf8"), shown);
  await page.click("Results");
}

pageTest("the settings outlast a wrong table, whether it is cancelled or taken", async (page) => {
  const right = table("table.tsv");
  const wrong = table("wrong.tsv", { prefix: "P" });
  await page.drop(right, metadata("groups.tsv"));
  await page.choose("Reference group", "obese");
  await page.choose("Rank", "Genus");
  await page.choose("Keep only", "Site: north");
  const before = await results(page);

  await page.drop(wrong);
  assert.match(await page.text("dialog"), /No sample of wrong.tsv is in the loaded metadata/);
  assert.doesNotMatch(await page.text("dialog"), /Add to/);
  await page.tab.keyboard.press("Enter");
  await page.tab.keyboard.press("Escape");
  assert.equal(await results(page), before);

  await page.drop(wrong);
  await page.answer("Replace table.tsv");
  assert.match(await page.text(".problems"), /do not allow the grouping Group; the reference group obese/);
  await page.drop(right);
  await page.answer("Replace wrong.tsv");
  assert.equal(await results(page), before);
});

pageTest(
  "a second study with the same IDs gets neither the groups nor the notes of the first",
  async (page) => {
    await page.drop(table("first.tsv"), metadata("first groups.tsv"));
    await page.choose("Confidence level", "99%");
    await page.click("Save and share");
    await page.tab.type("textarea", "About the first");
    const second = [
      table("second.tsv", { features: 30 }),
      metadata("diet.tsv", { labels: ["oats", "chow"] }),
    ];
    await page.drop(second[0]);
    page.tab.once("dialog", (question) => question.accept());
    await page.answer("Start a new study");
    assert.match(await page.text(".data-view"), /No metadata yet/);
    await page.drop(second[1]);
    assert.match(
      await page.text(".headline"),
      /From second.tsv \(feature table\), diet.tsv \(sample metadata\)\./,
    );
    assertSameTable(await results(page), command("analyze", ...second));
    await page.click("Save and share");
    assert.equal(await page.tab.$eval("textarea", (box) => box.value), "");
  },
);

pageTest("files dropped while the question is open are asked about with the first", async (page) => {
  await page.drop(table("first.tsv"), metadata("groups.tsv"));
  const second = [table("second.tsv", { prefix: "P" }), metadata("diet.tsv", { prefix: "P" })];
  for (const file of second) await page.drop(file);
  await page.answer("Replace first.tsv and groups.tsv");
  await assertCommandAgrees(page, second);
});

pageTest("a clinical file of numbers can be added, and leaves the table in place", async (page) => {
  const rows = SAMPLES.map((sample) => [
    `S${sample}`,
    ...[3, 5, 7, 11, 13, 17, 19, 23].map((step) => (sample * step) % 29),
  ]);
  const files = [table("table.tsv"), metadata("groups.tsv")];
  const clinical = scratchFile("clinical.tsv", lines([["sample", ..."abcdefgh"], ...rows]));
  await page.drop(...files);
  const before = await results(page);
  await page.drop(clinical);
  await page.answer("Add to this study");
  assert.match(await page.text(".headline"), /table.tsv \(feature table\).*clinical.tsv \(sample metadata\)/);
  assert.equal(await results(page), before);
  await assertCommandAgrees(page, [...files, clinical]);
});

for (const [answer, compared] of [
  ["Replace groups.tsv", 8],
  ["Add to this study", 12],
]) {
  pageTest(`after corrected metadata and “${answer}”, the command gives the page's result`, async (page) => {
    const files = [table("table.tsv"), metadata("groups.tsv"), scratchFile("report.pdf", "%PDF-1.7")];
    const corrected = metadata("corrected.tsv", { samples: SAMPLES.slice(0, 16) });
    await page.drop(...files);
    await page.drop(corrected);
    await page.answer(answer);
    assert.match(
      await page.text(".headline"),
      new RegExp(`${compared} samples of obese with ${compared} of lean`),
    );
    await assertCommandAgrees(page, [...files, corrected]);
  });
}

pageTest("a file of the same name is asked about, and a renamed reference keeps the signs", async (page) => {
  await page.drop(table("table.tsv"), metadata("groups.tsv"));
  await page.drop(metadata("groups.tsv", { prefix: "P" }));
  assert.match(await page.text("dialog"), /table has S0, S1.*metadata has P0, P1.*Use the same IDs/);
  await page.answer("Cancel");
  assert.match(await page.text(".headline"), /of obese with 12 of lean/);
  // By default the reference is the first in sorted order, which "thin" is not.
  await page.drop(metadata("groups.tsv", { labels: ["thin", "obese"] }));
  assert.doesNotMatch(await page.text("dialog"), /Add to/);
  await page.answer("Replace groups.tsv");
  assert.match(await page.text(".headline"), /of obese with 12 of thin/);
  await page.drop(metadata("groups.tsv", { labels: ["slim", "heavy"] }));
  await page.answer("Replace groups.tsv");
  assert.match(await page.text(".headline"), /of heavy with 12 of slim/);
});

pageTest("new metadata can replace one sheet of a workbook", async (page) => {
  const files = ["study.xlsx", "samples.tsv"].map((name) => join(FIXTURES, "formats", name));
  for (const file of files) await page.drop(file);
  await page.answer("Replace study.xlsx: ");
  const inUse = await page.text(".headline");
  assert.match(
    inUse,
    /study.xlsx: \w+ \(feature table\), samples.tsv \(sample metadata\), study.xlsx: Taxonomy/,
  );
  await assertCommandAgrees(page, files);
});

pageTest("a saved analysis does not take the place of unsaved work unasked", async (page) => {
  await page.drop(table("table.tsv"), metadata("groups.tsv"));
  await page.drop(join(FIXTURES, "saved/format-1.hlebox"));
  assert.match(await page.text(".headline"), /table.tsv/);
  await page.answer("Start a new study");
  assert.match(await page.text(".headline"), /format-1.hlebox \(saved analysis\)/);
});
