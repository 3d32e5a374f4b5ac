// Numbers in metadata, and names that no spreadsheet cell can hold.

import assert from "node:assert/strict";
import { scratchFile } from "./page";
import { assertSameTable, command, pageTest } from "./suite";

const IDS = Array.from({ length: 16 }, (_, sample) => `S${sample}`);

function studyFiles(firstName: string) {
  const row = (name: string, feature: number) =>
    [name, ...IDS.map((_, sample) => 20 + ((sample * 7 + feature * 3) % 11))].join("\t");
  const marker = [firstName, ...IDS.map((_, sample) => (sample < 8 ? 1 + sample : 30 + sample))].join("\t");
  const table = [["id", ...IDS].join("\t"), marker, ...["F1", "F2", "F3", "F4"].map(row)];
  const metadata = IDS.map((id, sample) =>
    sample < 8 ? `${id}\tcontrol\t2,${130 + sample}` : `${id}\tcase\t${400 + sample}`,
  );
  return [
    scratchFile("table.tsv", table.join("\n")),
    scratchFile("samples.tsv", ["sample\tGroup\tqpcr", ...metadata].join("\n")),
  ];
}

pageTest("a load's decimal mark is asked about when the load is used", async (page) => {
  const files = studyFiles("F0");
  await page.drop(...files);
  assert.equal((await page.counts())[1], 5);
  await page.choose("Scale", "Share times measured load");
  assert.match(await page.text(".refusal"), /In column qpcr, “2,130” could be 2130 or 2\.1300/);
  await page.click("Decimal point");
  await page.counts();
  assertSameTable(
    (await page.download("Download the table as TSV")).toString(),
    command("analyze", ...files, "--load", "qpcr", "--decimal-mark", "point"),
  );
});

pageTest("a name of 40,000 characters blocks no download", async (page) => {
  await page.drop(...studyFiles("x".repeat(40_000)));
  await page.counts();
  assert.ok((await page.download("Download the table as XLSX")).includes("xl/worksheets/sheet1.xml"));
  await page.click("Save and share");
  assert.ok((await page.download("Download all as a zip")).includes("tables/results.xlsx"));
});
