// How time and memory grow: every feature on tables of every shape. Each is run once.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launchBrowser } from "../../www/build/browser";
import { Page } from "../browser/page";
import { COMMAND, elapsed, ms, python, row, table, WORK } from "./timing";

const LONGEST = 30_000;

const COMMANDS = {
  Read: "inspect",
  "HLE-CI": "analyze",
  Rarefied: "analyze --rarefy 100 --min-prevalence 0",
  Paired: "analyze --pair Pair",
  Stratified: "analyze --stratify Site",
  Repeated: "analyze --subject Unit",
  CLR: "analyze --scale clr",
  Load: "analyze --load Load",
  "ANCOM-BC2": "analyze --method ancombc2",
  LinDA: "analyze --method linda",
  "ALDEx2, 16 instances": "analyze --method aldex2 --instances 16",
  "Charts and saving": `analyze --out ${join(WORK, "out")}`,
  "Rediscovery, 5 subsets": "rediscover --runs 5",
  "Power, 5 runs": "simulate power --runs 5 --markers 3",
  "Bray-Curtis": "diversity --metrics braycurtis --no-auc",
};

const shapes = (): Record<string, string> => JSON.parse(python("tests/bench/shapes.py", WORK));

export function timeGrowth() {
  const stems = shapes();
  table("The command on all cores, ms", "Feature", ...Object.keys(stems));
  for (const [feature, words] of Object.entries(COMMANDS)) {
    const time = (stem: string) => {
      let status: number | null;
      const taken = elapsed(() => {
        ({ status } = spawnSync(COMMAND, [...words.split(" "), `${stem}.biom`, `${stem}.design.tsv`], {
          stdio: "ignore",
          timeout: LONGEST,
        }));
      });
      return status === 0 ? ms(taken) : status === null ? `over ${ms(LONGEST)}` : "refused";
    };
    row(feature, ...Object.values(stems).map(time));
  }
}

/** Of the tab with its workers, in MB, as Linux counts it: now (VmRSS) or at most (VmHWM). */
async function memory(browser, measure: string) {
  const { processInfo } = await (await browser.target().createCDPSession()).send("SystemInfo.getProcessInfo");
  const status = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8"));
  return Math.round(
    Math.max(...status.map((text) => Number(new RegExp(`${measure}:\\s*(\\d+)`).exec(text)[1]))) / 1000,
  );
}

async function onFreshPage(work: (page: Page, browser) => Promise<void>) {
  const browser = await launchBrowser();
  await work(await Page.open(browser), browser).finally(() => browser.close());
}

export async function timeGrowthOnPage() {
  const stems = shapes();
  const files = (stem: string) => [`${stem}.biom`, `${stem}.groups.tsv`];
  table(
    "The page on all workers, ms",
    "Shape",
    "Whole analysis",
    "Peak MB",
    "Longest task",
    "Overview",
    "Longest task",
    "Save and share",
    "Longest task",
  );
  for (const [shape, stem] of Object.entries(stems)) {
    await onFreshPage(async (page, browser) => {
      await page.tab.evaluate(`globalThis.tasks = [];
        new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" })`);
      const time = async (act: () => Promise<void>) => {
        const start = performance.now();
        await act();
        await page.idle();
        return [
          ms(performance.now() - start),
          ms((await page.tab.evaluate("Math.max(0, ...tasks.splice(0))")) as number),
        ];
      };
      const [whole, longest] = await time(() => page.drop(...files(stem)));
      await page.counts();
      row(
        shape,
        whole,
        await memory(browser, "VmHWM"),
        longest,
        ...(await time(() => page.click("Overview"))),
        ...(await time(() => page.click("Save and share"))),
      );
    });
  }
  table("Memory in use, MB", "After", "The first quarter", "Half", "All");
  await onFreshPage(async (page, browser) => {
    const repeat = async (title: string, times: number, act: (round: number) => Promise<void>) => {
      const found = [];
      for (let round = 1; round <= times; round++) {
        await act(round);
        if (![times / 4, times / 2, times].includes(round)) continue;
        for (const session of [
          await page.tab.createCDPSession(),
          ...page.tab.workers().map((worker) => worker.client),
        ])
          await session.send("HeapProfiler.collectGarbage");
        found.push(await memory(browser, "VmRSS"));
      }
      row(title, ...found);
    };
    await repeat("20 loads", 20, async (round) => {
      await page.drop(...files(round % 2 ? stems.dense : stems.usual));
      if (round > 1) await page.answer("Start a new study");
    });
    await repeat("200 changes of settings", 200, (round) =>
      page.enter("Present in at least", String(5 + (round % 7))),
    );
  });
}
