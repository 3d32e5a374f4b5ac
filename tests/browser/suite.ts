import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { launchBrowser } from "../../www/build/browser";
import { ROOT } from "../../www/build/toolchain";
import { Page, scratchFile } from "./page";

const launching = launchBrowser();
after(async () => (await launching).close());

/** A test on a fresh page, which must also make no request and raise no error. */
export function pageTest(
  name: string,
  work: (page: Page) => Promise<void>,
  { skip = false as string | false, ...look } = {},
) {
  test(name, { skip }, async () => {
    const page = await Page.open(await launching, look);
    try {
      await work(page);
      assert.deepEqual([page.requests, page.errors], [[], []]);
    } finally {
      await page.tab.close();
    }
  });
}

/** Makes the page see this many cores, and keeps its workers where a test can reach them. */
export const withWorkers = (count: number) => `
  Object.defineProperty(navigator, "hardwareConcurrency", { value: ${count} });
  globalThis.workers = [];
  globalThis.Worker = class extends Worker { constructor(...given) { super(...given); workers.push(this); } };`;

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

/** What the command writes for the same files. */
export const command = (...words: string[]) =>
  execFileSync("cargo", ["run", "--quiet", "--", ...words], {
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
