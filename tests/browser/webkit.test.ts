// The page opened from disk in Safari's engine, whose workers can read no Blob there.

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hasWebKit } from "../../www/build/browser";
import { FIXTURES, PAGE, scratchFile } from "./page";
import { pageTest } from "./suite";
import { WebKit } from "./webkit";

const skip = !hasWebKit() && "WebKitWebDriver or xvfb-run is not on PATH";
const PASSPHRASE = "seven quiet otters";

const copiesOfFiles = () =>
  ["counts.tsv", "counts.samples.tsv"].map((name) =>
    scratchFile(name, readFileSync(join(FIXTURES, "scipy", name))),
  );

pageTest(
  "WebKit reads the example and files as Chromium does, and saves after the files are deleted",
  async (chromium) => {
    const files = copiesOfFiles();
    await chromium.click("Try an example");
    const ofExample = await chromium.counts();
    await chromium.drop(...files);
    const ofFiles = await chromium.counts();
    await WebKit.with(async (webkit) => {
      await webkit.open(PAGE);
      await webkit.click("Try an example");
      assert.deepEqual(await webkit.counts(), ofExample);
      await webkit.type("file", files.join("\n"));
      await webkit.shows(/From counts.tsv/);
      assert.deepEqual(await webkit.counts(), ofFiles);

      for (const file of files) rmSync(file);
      // The driver cannot fetch a download, so the file is caught on its way out.
      await webkit.evaluate(`void (URL.createObjectURL = (blob) => { globalThis.download = blob; return ""; },
        HTMLAnchorElement.prototype.click = async () => {
          globalThis.saved = await download.arrayBuffer();
          document.querySelector("main").append("Caught");
        })`);
      await webkit.click("Save and share");
      // In this narrow window the button moves down when the disclosures arrive, and a click would miss it.
      await webkit.shows(/The whole table/);
      await webkit.click("Save the analysis");
      await webkit.shows(/Caught/);
      const saved = Uint8Array.from(await webkit.evaluate("[...new Uint8Array(saved)]"));
      await chromium.click("Start over");
      await chromium.drop(scratchFile("webkit.hlebox", saved));
      assert.deepEqual(await chromium.counts(), ofFiles);
      await chromium.click("What was read");
      assert.match(await chromium.text(".data-view"), /counts.tsv: [\d,]+ bytes, SHA-256 [0-9a-f]{64}/);
    });
  },
  { skip },
);

pageTest(
  "WebKit opens a shared page, and an encrypted one",
  async (chromium) => {
    await chromium.drop(...copiesOfFiles());
    const expected = await chromium.counts();
    await chromium.click("Save and share");
    const plain = scratchFile("plain.html", await chromium.download("Download the shared page"));
    await chromium.tab.type(".share input[type=text]", PASSPHRASE);
    const encrypted = scratchFile("encrypted.html", await chromium.download("Download the shared page"));
    await WebKit.with(async (webkit) => {
      await webkit.open(plain);
      assert.deepEqual(await webkit.counts(), expected);
      await webkit.open(encrypted);
      await webkit.type("password", PASSPHRASE);
      await webkit.click("Open it");
      assert.deepEqual(await webkit.counts(), expected);
    });
  },
  { skip },
);
