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
      const isExact =
        /^(shift|pseudo|prevalence_(test|reference))/.test(theirs[0][column]) && !row.join().includes("log₂");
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

/** A seeded table for the samples of some metadata, whose first row has the headings, and that metadata. */
export function studyOf(metadata: (string | number)[][]) {
  let state = 11;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const samples = metadata.slice(1);
  const groups = [...new Set(samples.map(([, group]) => group))];
  // The first few features rise from each group to the next, and only the last group has the last feature.
  const count = (feature: number, group: string | number) => {
    if (feature === 23 && group !== groups.at(-1)) return 0;
    return Math.floor((20 + 80 * random()) * (feature < 4 ? 1 + 2 * groups.indexOf(group) : 1));
  };
  const rows = Array.from({ length: 24 }, (_, feature) => [
    `k__Bacteria;p__P${feature % 3};c__C${feature % 6};o__O${feature}`,
    ...samples.map(([, group]) => count(feature, group)),
  ]);
  const write = (lines: unknown[][]) => lines.map((line) => line.join("\t")).join("\n");
  return [
    scratchFile("table.tsv", write([["taxon", ...samples.map(([id]) => id)], ...rows])),
    scratchFile("samples.tsv", write(metadata)),
  ];
}

/** Twelve samples in each of three groups. No control comes from the clinic in Lund. */
export function threeGroups() {
  const row = (sample: number) => {
    const group = ["Control", "DrugA", "DrugB"][Math.floor(sample / 12)];
    const clinic = group !== "Control" && sample % 2 ? "Lund" : "Oslo";
    return [`S${sample}`, group, clinic, 1000 + ((sample * 37) % 101), 50 + ((sample * 17) % 43)];
  };
  return studyOf([
    ["sample", "group", "clinic", "load", "qpcr"],
    ...Array.from({ length: 36 }, (_, sample) => row(sample)),
  ]);
}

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
