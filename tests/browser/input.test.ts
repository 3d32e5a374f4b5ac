import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, scratchFile } from "./page";
import { command, pageTest } from "./suite";

const [TABLE, METADATA] = ["counts.tsv", "counts.samples.tsv"].map((name) => join(FIXTURES, "scipy", name));
const [table, metadata] = [TABLE, METADATA].map((path) => readFileSync(path, "utf8"));

pageTest("a bad file gets its place and remedy, and the loaded study stays", async (page) => {
  await page.drop(TABLE, METADATA);
  await page.choose("Confidence level", "99%");
  const before = await page.counts();
  for (const [name, content, message] of [
    ["empty.tsv", "", /empty.tsv: the file is empty/],
    ["photo.jpg", Uint8Array.of(255, 216, 255, 224, 0, 16, 0, 1), /photo.jpg: this is a binary file.*Export/],
    [
      "counts.tsv",
      table.replace("ASV00\t7\t", "ASV00\t"),
      /line 2 has 41 cells, but the header has 42\. Look/,
    ],
    [
      "text.tsv",
      table.replace("ASV00\t7\t", "ASV00\tn.d.\t"),
      /text.tsv: line 2, column 2 \(S00\).*“n.d.”\. Correct/,
    ],
    ["twice.tsv", table.replace("S01", "S00"), /“S00” appears twice, in columns 2 and 3\. Rename/],
  ]) {
    await page.drop(scratchFile(name, content));
    assert.match(await page.text("[role=alert]"), message);
    assert.deepEqual(await page.counts(), before);
  }
  await page.choose("Confidence level", "95%");
  assert.match(await page.text(".headline"), new RegExp(`of ${before[1]} features.*95% HLE-CI`));
});

pageTest("files can come one by one, and groups can be assigned by hand", async (page) => {
  await page.drop(METADATA);
  assert.match(await page.text(".next-step h2"), /add a feature table/);
  await page.drop(TABLE);
  assert.equal(
    (await page.counts())[1],
    command("analyze", TABLE, METADATA).trimEnd().split("\n").length - 1,
  );
  await page.click("Start over");
  await page.drop(TABLE);
  await page.click("Assign groups by hand");
  await page.click("Put these 41 in Control");
  await page.tab.type(".assign [type=search]", "S1");
  await page.click("Put these 10 in Case");
  await page.click("Compare the groups");
  assert.match(await page.text(".headline"), /Compared \d+ samples of Case with \d+ of Control/);
});

pageTest("three samples against three flag nothing, and the page says why", async (page) => {
  await page.drop(TABLE, scratchFile("six.csv", "id,Group\nS00,a\nS01,a\nS05,a\nS02,b\nS03,b\nS04,b\n"));
  assert.equal((await page.counts())[0], 0);
  assert.match(await page.text(".headline"), /false discovery rate cannot be reached.*Leads to follow up/);
  await page.click("Use the paper's rule");
  assert.match(await page.text(".headline"), /95% cannot be reached/);
});

pageTest("an open decimal mark is asked about, not guessed", async (page) => {
  await page.drop(scratchFile("marks.csv", "id;A;B;C\nx;1,250;3;4\ny;7;2,500;1\n"));
  assert.match(await page.text("[role=alert]"), /line 2, column 2 \(A\): “1,250” could be/);
  await page.click("Decimal point");
  assert.match(await page.text(".data-view"), /sum to 3,765/);
});

pageTest("a second table is asked about once its decimal mark is known", async (page) => {
  await page.drop(TABLE, METADATA);
  await page.drop(
    scratchFile("marks.csv", "id;A;B;C;D\nw;1,250;3;4;0\nx;7;2,500;1;0\ny;1;1;1;1\nz;0;0;0;1\n"),
  );
  await page.click("Decimal point");
  await page.answer("Start a new study");
  assert.match(await page.text(".data-view"), /sum to 3,770/);
});

pageTest("markup and formulas in names stay text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await page.drop(
    scratchFile(`${markup}.tsv`, table.replace("ASV01", markup).replace("ASV02", "=1+1")),
    scratchFile("m.tsv", metadata.replaceAll("case", "<b>ill")),
  );
  await page.tab.type("[type=search]", "<img");
  await page.tab.click(".listing tbody button");
  assert.equal(await page.text(".feature h2"), markup);
  assert.match(
    String(await page.download("Download the feature chart as SVG")),
    /&lt;img src=x.*&lt;b&gt;ill/s,
  );
  assert.match(String(await page.download("Download the table as TSV")), /^'=1\+1\t/m);
  assert.equal(await page.tab.$("img, b"), null);
  await page.click("What was read");
  assert.ok((await page.text(".files")).includes(markup));
  assert.equal(await page.tab.$("img, b"), null);
});
