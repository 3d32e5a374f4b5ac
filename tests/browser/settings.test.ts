// The controls must show the settings that the result on the screen uses.

import assert from "node:assert/strict";
import { join } from "node:path";
import { FIXTURES, scratchFile } from "./page";
import { assertSameTable, command, pageTest, threeGroups } from "./suite";

const TSV = "Download the table as TSV";

pageTest("a subset that drops the reference shows the groups that the result uses", async (page) => {
  const files = threeGroups();
  await page.drop(...files);
  assert.equal(await page.shown("Reference group"), "Control");
  await page.choose("Keep only", "clinic: Lund");
  assert.equal(await page.shown("Reference group"), "DrugA");
  assert.equal(await page.shown("Test group"), "DrugB");
  assert.deepEqual(await page.offered("Reference group"), ["DrugA", "DrugB"]);
  assert.match(await page.text(".headline h2"), /between DrugB and DrugA/);
  assertSameTable(String(await page.download(TSV)), command("analyze", ...files, "--where", "clinic=Lund"));

  await page.click("Remove clinic: Lund");
  assert.equal(await page.shown("Reference group"), "Control");
  assert.equal(await page.shown("Test group"), "Each of the others");
});

pageTest(
  "an invalid entry is explained in place, and its field goes back to the value in use",
  async (page) => {
    const refuses = async (label: string, entry: string, reason: RegExp) => {
      const inUse = await page.shown(label);
      await page.enter(label, entry);
      assert.equal(await page.shown(label), inUse);
      assert.match(await page.text(".field-problem"), reason);
    };
    await page.drop(...threeGroups());
    await refuses("Present in at least", "150", /“150” was not used. This takes a number from 0 to 100/);
    await refuses("Present in at least", "", /That was not used/);
    await page.enter("Present in at least", "20");
    assert.equal(await page.shown("Present in at least"), "20");
    assert.equal(await page.text(".field-problem"), "");

    await page.choose("Scale", "Ratio to a feature or spike-in");
    await refuses("Its known abundance", "-3", /“-3” was not used. This takes an amount above zero/);
    await page.choose("Markers by", "ALDEx2");
    await refuses("Monte Carlo instances", "2.5", /a whole number from 1 to 2048/);
    await page.click("Compare");
    await refuses("Sizes of each group", "ten", /“ten” was not used. This takes whole numbers/);
  },
);

pageTest("ALDEx2's scale and the HLE-CI's are independent", async (page) => {
  const files = threeGroups();
  const matches = async (...words: string[]) =>
    assertSameTable(String(await page.download(TSV)), command("analyze", ...files, ...words), 1e-7);
  await page.drop(...files);
  await page.choose("Scale", "Centred log ratio (CLR)");
  await page.choose("Markers by", "ALDEx2");
  await page.choose("Scale from", "qpcr");
  await matches("--method", "aldex2", "--load", "qpcr");
  await page.choose("Markers by", "HLE-CI");
  assert.equal(await page.shown("Scale"), "Centred log ratio (CLR)");
  await matches("--scale", "clr");

  await page.choose("Scale", "Share times measured load");
  await page.choose("Load from", "load");
  await page.choose("Markers by", "ALDEx2");
  assert.equal(await page.shown("Scale from"), "qpcr");
});

pageTest(
  "with a model, Calibration shows a real before and after, and says by which method",
  async (page) => {
    const counts = ["counts.tsv", "counts.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
    await page.drop(...counts, scratchFile("bias.csv", "taxon,efficiency\nASV02,80\nASV03,0.05\n"));
    const card = '[aria-label="Before and after calibration"]';
    await page.click("Calibration");
    const finding = await page.text(`${card} .finding`);
    await page.choose("Markers by", "LinDA");
    await page.idle();
    assert.equal(await page.text(`${card} .finding`), finding);
    assert.match(await page.text(`${card} .notes`), /LinDA.*HLE-CI|HLE-CI.*LinDA/s);

    // Calibration and depth govern the Overview under any method.
    const alpha = () => page.text('[aria-label="Alpha diversity"]');
    await page.click("Overview");
    assert.match(await alpha(), /rarefied to.*efficienc/s);
    await page.click("Calibrate");
    await page.choose("Equalise depth", "Never");
    await page.idle();
    assert.match(await alpha(), /not rarefied/);
    assert.doesNotMatch(await alpha(), /efficienc/);
  },
);
