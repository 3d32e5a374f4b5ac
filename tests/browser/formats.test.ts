import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { FIXTURES, scratchFile, withoutPublicData } from "./page";
import { command, pageTest } from "./suite";

const sizeOf = ({ samples, features }) =>
  `${samples.toLocaleString("en")} samples and ${features.toLocaleString("en")} features`;

pageTest("every binary format reads in the browser as it does natively", async (page) => {
  const folder = join(FIXTURES, "formats");
  const tables = readdirSync(folder).filter((name) => /\.(biom|xlsx|gz)$|table.*\.qza$/.test(name));
  assert.ok(tables.length >= 5);
  for (const name of tables) {
    const native = JSON.parse(command("inspect", join(folder, name), "--json"));
    await page.drop(join(folder, name));
    await page.click("What was read");
    assert.ok((await page.text(".data-view")).includes(sizeOf(native)), name);
    await page.click("Start over");
  }
});

pageTest("cells pasted from a spreadsheet are read as a file", async (page) => {
  const paste = (text: string) =>
    page.tab.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }, text);
  await paste("taxon\tA\tB\tC\tD\r\nx\t1\t2\t3\t4\r\ny\t5\t0\t7\t8\r\n");
  await page.tab.waitForSelector(".data-view .pair");
  await paste("id\tGroup\r\nA\till\r\nB\till\r\nC\thealthy\r\nD\thealthy\r\n");
  assert.deepEqual(await page.counts(), [0, 2]);
});

pageTest("each guess about the files can be overruled", async (page) => {
  await page.drop(
    scratchFile("table.csv", "id,X1,X2,X3,X4\na,1,2,3,4\nb,5,0,7,8\nc,1,1,1,1\n"),
    scratchFile("groups.csv", "id,Other,Group\n1,p,u\n2,q,u\n3,r,v\n4,s,v\n"),
  );
  await page.click("What was read");
  const shows = async (pattern: RegExp) => assert.match(await page.text(".data-view"), pattern);
  await shows(/4 of 4 have metadata/);
  await page.click("Repair IDs");
  await shows(/0 of 4 have metadata/);
  await page.click("Repair IDs");
  await page.choose("IDs are in", "Other", 1);
  await shows(/the metadata has p, q, r, s/);
  await page.choose("Role", "Not used", 1);
  await shows(/No metadata yet/);
  await page.choose("Samples are in", "Rows");
  await shows(/3 samples and 4 features/);
  await page.choose("Values are", "Other units");
  assert.equal(await page.tab.$eval(".fields :last-child select", (own) => own.selectedIndex), 3);
});

pageTest(
  "each public study runs from its files to a result",
  async (page) => {
    const root = join(PUBLIC_DATA, "data/files");
    for (const name of readdirSync(root)) {
      const expected = JSON.parse(readFileSync(join(root, name, "expected.json"), "utf8"));
      const files = new Set(
        ["tree", "metadata", "taxonomy", "table"].flatMap((role) => expected[role] ?? []),
      );
      await page.drop(...[...files].map((file) => join(root, name, file)));
      if (expected.matched_samples === 0) {
        assert.match(await page.text("[role=alert]"), /table has .+; the metadata has .+/);
      } else if (expected.group_column) {
        await page.compareBy(expected.group_column);
        assert.ok((await page.counts())[1] > 0, name);
      }
      await page.click("What was read");
      assert.ok((await page.text(".data-view")).includes(sizeOf(expected)), name);
      await page.click("Start over");
    }
  },
  { skip: withoutPublicData },
);
