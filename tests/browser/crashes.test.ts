// What the page says, and keeps, when a computation stops or the files leave the disk.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { launchBrowser } from "../../www/build/browser";
import { Page, withWorkers } from "./page";
import { assertSameTable, command, inBothBrowsers, pageTest, unevenStudy } from "./suite";

const TSV = "Download the table as TSV";
const FAULT = /a fault in hlebox.*report this message: “.+, at .+\.rs:\d+/s;

/** While `failing` is a method's ID, each work of that method is swapped for bytes that are no work, and the core panics. */
const withPanics = `${withWorkers(1)}
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, transfers) {
    const work = message.path?.[0] === "runStep" ? message.argumentList[1] : undefined;
    if (work?.value && new TextDecoder("latin1").decode(work.value).includes(globalThis.failing))
      work.value = Uint8Array.of(99);
    post.call(this, message, transfers);
  };`;

pageTest(
  "a panic is reported as a fault with its message, in Results and in Compare",
  async (page) => {
    await page.drop(...unevenStudy(60, 20));
    await page.tab.evaluate(`globalThis.failing = "hle"`);
    await page.choose("Confidence level", "99%");
    assert.match(await page.text(".problems"), FAULT);
    assert.doesNotMatch(await page.text("main"), /memory/);

    await page.tab.evaluate(`globalThis.failing = "linda"`);
    await page.click("Run it again");
    assert.match(await page.text(".headline .lead"), /99%/);
    await page.click("Compare");
    await page.idle();
    assert.match(await page.text(".exhibit .notes"), FAULT);
    assert.match(await page.text(".exhibit tbody"), /ANCOM-BC2/);
    assert.doesNotMatch(await page.text(".exhibit tbody"), /LinDA/);
    assert.doesNotMatch(await page.text("main"), /memory|stopped before the end/);
  },
  { before: withPanics },
);

test("memory is blamed when it runs out, and the loaded study stays", async () => {
  const browser = await launchBrowser(["--js-flags=--wasm-max-mem-pages=320"]);
  try {
    const page = await Page.open(browser);
    await page.drop(...unevenStudy(60, 20));
    const before = await page.counts();
    await page.drop(...unevenStudy(8000, 600));
    assert.match(await page.text(".problems"), /ran out of memory.*still here/);
    assert.doesNotMatch(await page.text(".problems"), /fault/);
    await page.choose("Confidence level", "99%");
    assert.match(await page.text(".headline .lead"), /99%/);
    assert.equal((await page.counts())[1], before[1]);
  } finally {
    await browser.close();
  }
});

inBothBrowsers("files that are renamed, edited or deleted are never needed again", async (_, open) => {
  const [table, groups] = unevenStudy(60, 20);
  const expected = command("analyze", table, groups, "--min-prevalence", "0.5");
  const checksums = [table, groups].map((file) =>
    createHash("sha256").update(readFileSync(file)).digest("hex"),
  );
  const page = await open({ before: withWorkers(2) });
  await page.drop(table, groups);
  renameSync(table, `${table}.old`);
  writeFileSync(groups, "edited");

  await page.click("What was read");
  await page.click("Repair IDs");
  await page.click("Results");
  rmSync(groups);
  await page.tab.evaluate(
    `void (workers[0].postMessage = function () { this.dispatchEvent(new ErrorEvent("error")); })`,
  );
  await page.enter("Present in at least", "50");
  assert.match(await page.text(".problems"), /a fault in hlebox.*still here/);
  await page.click("Run it again");
  assert.equal(await page.tab.evaluate("workers.length"), 3);
  assertSameTable(String(await page.download(TSV)), expected);

  await page.click("Save and share");
  await page.tab.type("textarea", "A note");
  const manifest = JSON.parse(strFromU8(unzipSync(await page.download("Save the analysis"))["hlebox.json"]));
  assert.equal(manifest.notes, "A note");
  assert.deepEqual(
    manifest.inputs.map(({ sha256 }) => sha256),
    checksums,
  );
});

pageTest(
  "a file of several pieces is read whole, and again after a cancel and its deletion",
  async (page) => {
    const files = unevenStudy(12_000, 700);
    assert.ok(readFileSync(files[0]).length > 2 ** 24);
    const { total } = JSON.parse(command("inspect", ...files, "--json"));
    await page.drop(...files);
    for (const file of files) rmSync(file);
    await page.tab.evaluate(`
    new MutationObserver((_, observer) => {
      if (!document.querySelector(".progress")?.textContent.startsWith("Testing")) return;
      observer.disconnect();
      document.querySelector(".progress button").click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true })`);
    await page.enter("Present in at least", "50");
    await page.click("Run it again");
    assert.equal(await page.text(".problems, .refusal, .interrupted"), "");
    await page.click("What was read");
    await page.click("Repair IDs");
    assert.ok((await page.text(".data-view")).includes(`sum to ${total.toLocaleString("en")}`));
  },
);
