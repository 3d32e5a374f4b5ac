import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { after, test } from "node:test";
import type { Browser } from "puppeteer-core";
import { firefoxPath, launchBrowser, launchFirefox } from "../../www/build/browser";
import { ROOT } from "../../www/build/toolchain";
import { FIREFOX_DOWNLOADS, Page, scratchFile } from "./page";

const browsers = new Map<string, Promise<Browser>>();
after(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())));

type Look = Parameters<typeof Page.open>[1];

/** A test on a fresh page, which may open more. None may make a request or raise an error. */
export function pageTest(
  name: string,
  work: (page: Page, open: (look: Look) => Promise<Page>) => Promise<void>,
  { skip = false as string | false, browser = "Chromium", ...look } = {},
) {
  test(name, { skip }, async () => {
    if (!browsers.has(browser))
      browsers.set(browser, browser === "Firefox" ? launchFirefox(FIREFOX_DOWNLOADS) : launchBrowser());
    const pages: Page[] = [];
    const open = async (look: Look) =>
      pages[pages.push(await Page.open(await browsers.get(browser), look)) - 1];
    try {
      await work(await open(look), open);
      assert.deepEqual(
        pages.flatMap((page) => [...page.requests, ...page.errors]),
        [],
      );
    } finally {
      for (const page of pages) await page.tab.close();
    }
  });
}

export function inBothBrowsers(name: string, work: Parameters<typeof pageTest>[1]) {
  pageTest(`${name}, in Chromium`, work);
  pageTest(`${name}, in Firefox`, work, {
    browser: "Firefox",
    skip: !firefoxPath() && "Firefox is not on PATH",
  });
}

export function assertSameTable(found: string, expected: string, relative = 1e-11) {
  const [ours, theirs] = [found, expected].map((text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t")),
  );
  assert.equal(ours.length, theirs.length);
  theirs.forEach((row, line) => {
    row.forEach((cell, column) => {
      // Logarithms and tails may differ in their last bits between platforms. Selected values may not.
      const isExact = /^(shift|pseudo|prevalence)/.test(theirs[0][column]) && !row.join().includes("log₂");
      const own = ours[line][column];
      const isClose =
        !isExact && Math.abs(Number(own) - Number(cell)) <= relative * Math.abs(Number(cell)) + 1e-300;
      assert.ok(own === cell || isClose, `${row[0]} ${theirs[0][column]}: ${own}, not ${cell}`);
    });
  });
}

/** The Rust tests have built it. */
export const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/hlebox");

/** What the command writes for the same files. */
export const command = (...words: string[]) =>
  execFileSync(COMMAND, words, {
    cwd: ROOT,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });

/** A seeded table whose odd samples are ten times deeper, and its metadata. */
export function unevenStudy(features: number, samples: number) {
  let state = 7;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const ids = Array.from({ length: samples }, (_, sample) => `S${sample}`);
  const row = (feature: number) =>
    ids.map((_, sample) => Math.floor(random() ** 4 * (1 + (feature % 90)) * (sample % 2 ? 10 : 1)));
  const rows = Array.from({ length: features }, (_, feature) => [`F${feature}`, ...row(feature)].join("\t"));
  const groups = ids.map((id, sample) => `${id}\t${sample % 2 ? "case" : "control"}`);
  return [
    scratchFile("uneven.tsv", [["id", ...ids].join("\t"), ...rows].join("\n")),
    scratchFile("groups.tsv", ["sample\tGroup", ...groups].join("\n")),
  ];
}
