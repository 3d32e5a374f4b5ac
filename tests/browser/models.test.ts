import assert from "node:assert/strict";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { FIXTURES, IBD, withoutPublicData } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

const FILES = ["model.tsv", "model.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
const TSV = "Download the table as TSV";

pageTest("each model drives the views and gives the command's table", async (page) => {
  await page.drop(...FILES);
  await page.choose("Stratify by", "Age");
  for (const [name, id] of [
    ["ANCOM-BC2", "ancombc2"],
    ["LinDA", "linda"],
    ["ALDEx2", "aldex2"],
  ]) {
    await page.choose("Markers by", name);
    assert.ok((await page.text(".headline h2")).includes(name));
    assert.ok((await page.text(".verdict")).includes(`A marker by ${name}`));
    assertSameTable(
      String(await page.download(TSV)),
      command("analyze", ...FILES, "--covariate", "Age", "--method", id),
      1e-7,
    );
    await page.click("Forest");
    await page.click("Volcano");
  }
});

pageTest("methods are compared, and rediscovery rates reach the table", async (page) => {
  await page.drop(...FILES);
  await page.click("Compare");
  assert.match(await page.text(".finding"), /by at least one of 8 rules/);
  await page.enter("Sizes of each group", "8, 14");
  await page.enter("Subsets at each size", "6");
  await page.click("Run rediscovery");
  await page.click("Table: Scores");
  const rules = "hle,hle:95,hle:99,hle:99.9,ancombc2:none,ancombc2:holm,ancombc2:bh,linda:bh";
  assertSameTable(
    String(await page.download("Download the rediscovery table as TSV")),
    command("rediscover", ...FILES, "--sizes", "8,14", "--runs", "6", "--methods", rules),
  );
  await page.click("Results");
  assert.match(await page.text(".listing thead"), /Found at n = 8.*Found at n = 14/);
});

pageTest(
  "the paper's settings give its ANCOM-BC2 counts",
  async (page) => {
    await page.drop(join(IBD, "data_counts.tsv"), join(IBD, "meta.tsv"));
    await page.click("The paper's settings");
    await page.choose("Markers by", "ANCOM-BC2");
    for (const [adjustment, markers] of [
      ["None", 109],
      ["Holm", 47],
      ["Benjamini-Hochberg", 96],
    ] as const) {
      await page.choose("Adjustment", adjustment);
      assert.deepEqual(await page.counts(), [markers, 343]);
    }
  },
  { skip: withoutPublicData },
);

pageTest(
  "the inputs that are checked against R give the command's tables",
  async (page) => {
    for (const input of ["synthetic", "synthetic_edge", "ibd_genus_small", "ibd_genus"]) {
      const isSynthetic = input.startsWith("synthetic");
      const files = [`${input}_counts.tsv`, `${isSynthetic ? "synthetic" : input}_meta.tsv`].map((name) =>
        join(PUBLIC_DATA, "expected/models/inputs", name),
      );
      await page.drop(...files);
      if (await page.tab.$(".question")) await page.choose("Samples are", "Independent");
      if (isSynthetic) await page.choose("Stratify by", "covariate");
      const matches = async (words: string) =>
        assertSameTable(
          String(await page.download(TSV)),
          command(
            "analyze",
            ...files,
            ...`--method ${words}${isSynthetic ? " --covariate covariate" : ""}`.split(" "),
          ),
          1e-7,
        );
      await page.choose("Markers by", "ANCOM-BC2");
      for (const [option, id] of [
        ["Off", "off"],
        ["Absent from a group", "absent"],
        ["Nearly absent too", "bound"],
      ]) {
        await page.choose("Structural zeros", option);
        await matches(`ancombc2 --structural-zeros ${id}`);
      }
      await page.choose("Markers by", "LinDA");
      for (const [option, id] of [
        ["Adaptive", "adaptive"],
        ["Impute by depth", "impute"],
        ["Add 0.5", "pseudo"],
      ]) {
        await page.choose("Zeros", option);
        await matches(`linda --zeros ${id}`);
      }
      await page.click("Winsorise");
      await matches("linda --zeros pseudo --winsorise");
      await page.choose("Markers by", "ALDEx2");
      await page.enter("Scale uncertainty (gamma)", "0.5");
      await matches("aldex2 --gamma 0.5");
      await page.click("Start over");
    }
  },
  { skip: withoutPublicData },
);
