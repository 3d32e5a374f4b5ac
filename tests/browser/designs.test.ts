import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { FIXTURES, scratchFile, withoutPublicData } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

const FILES = ["design.tsv", "design.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));

pageTest("repeated samples are asked about, and each design gives the command's table", async (page) => {
  const matches = async (words: string) =>
    assertSameTable(
      String(await page.download("Download the table as TSV")),
      command("analyze", ...FILES, ...words.split(" ")),
    );
  await page.drop(...FILES);
  assert.equal(await page.tab.$(".headline"), null);
  await page.click("Continue");
  await matches("--subject Mouse");
  await page.choose("Samples are", "Paired");
  await page.choose("Pairs from", "Pair");
  await matches("--pair Pair");
  await page.choose("Samples are", "Independent");
  await page.choose("Stratify by", "Site");
  await page.choose("Scale", "Share times measured load");
  await matches("--independent --stratify Site --load Load");
  await page.choose("Scale", "Centred log ratio (CLR)");
  await matches("--independent --stratify Site --scale clr");
  await page.click("Its effect on each scale");
  await page.tab.waitForSelector(".feature .finding");
  assert.match(await page.text(".feature .finding"), /verdict/);
});

pageTest("an uneven batch is pointed out, and three groups give three contrasts", async (page) => {
  const row = (sample: number) =>
    `S${String(sample).padStart(2, "0")}\t${["control", "a", "b"][sample % 3]}\t${(sample % 3 > 0) === (sample > 5) ? "x" : "y"}`;
  await page.drop(
    FILES[0],
    scratchFile(
      "m.tsv",
      ["id\tGroup\tBatch", ...Array.from({ length: 48 }, (_, sample) => row(sample))].join("\n"),
    ),
  );
  await page.click("Stratify by Batch");
  assert.match(await page.text(".headline"), /within 2 strata of Batch/);
  await page.choose("Test group", "All pairs of groups");
  await page.click("Markers across all 3 contrasts");
  assert.match(await page.text(".contrasts .finding"), /at least one of the 3 contrasts/);
});

pageTest("efficiencies from a file calibrate the results", async (page) => {
  const bias = scratchFile("bias.csv", "taxon,efficiency\nASV02,8\nASV03,0.5\n");
  const files = [...["counts.tsv", "counts.samples.tsv"].map((name) => join(FIXTURES, "scipy", name)), bias];
  await page.drop(...files);
  assertSameTable(String(await page.download("Download the table as TSV")), command("analyze", ...files));
  await page.click("Calibration");
  assert.match(
    await page.text(".finding"),
    /ASV02 is measured 16 times as efficiently as ASV03.*before calibration/s,
  );
});

for (const [name, compared] of [
  ["sleep-apnea-hdf5", /8 subjects of IHH with 8 of Air/],
  ["kostic-crc-paired", /within 86 pairs/],
] as const) {
  pageTest(
    `the defaults fit the design of ${name}`,
    async (page) => {
      const folder = join(PUBLIC_DATA, "data/files", name);
      const { table, metadata, group_column } = JSON.parse(
        readFileSync(join(folder, "expected.json"), "utf8"),
      );
      await page.drop(join(folder, table), join(folder, metadata));
      await page.compareBy(group_column);
      assert.match(await page.text(".headline"), compared);
    },
    { skip: withoutPublicData },
  );
}
