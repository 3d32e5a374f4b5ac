// Whole jobs and interactions, through the built page and the command.

import { statSync } from "node:fs";
import { join } from "node:path";
import { PUBLIC_DATA } from "../../www/build/toolchain";
import { LESSONS, PAGE, Page, scratchFile } from "../browser/page";
import { elapsed, median, ms, peer, python, ratio, row, table, timeCommand, WORK } from "./timing";

/** From the user's next action until the page, once `ready` holds, has painted. */
export async function timeOnPage(page: Page, act: () => Promise<unknown>, ready: string) {
  await page.tab.evaluate(`globalThis.timing = new Promise((resolve) => {
    const listening = new AbortController();
    const begin = () => {
      listening.abort();
      globalThis.wasBusy = false;
      const start = performance.now();
      const observer = new MutationObserver(() => {
        if (!(${ready})) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
    };
    for (const type of ["input", "change", "click"]) addEventListener(type, begin, { capture: true, signal: listening.signal });
  }); 0`);
  await act();
  const time = await page.tab.evaluate("timing");
  await page.idle();
  return time as number;
}

export const DRAWN = `document.querySelector(".findings:not(.stale) .charts canvas[aria-label^=Volcano]")`;

/** A job has shown its progress, and no longer does. */
export const FINISHED = `(globalThis.wasBusy ||= document.querySelector(".progress")) && !document.querySelector(".progress")`;

export async function timeJobs(browser, jobs) {
  table(
    "Dropped files to drawn chart, ms",
    "Workload",
    "Page",
    "Longest task",
    "Command",
    "Peer",
    "Ratio (target)",
  );
  for (const { name, title, target, peer: peerName, files } of jobs) {
    const page = await Page.open(browser);
    await page.tab.evaluate(`globalThis.tasks = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" })`);
    const ours = await median(async () => {
      const time = await timeOnPage(page, () => page.upload(files), DRAWN);
      await page.click("Start over");
      return time;
    });
    const longest = (await page.tab.evaluate("Math.max(0, ...tasks)")) as number;
    await page.tab.close();
    const theirs = peer(peerName, ...files);
    const peerTitle = peerName === "shifts" ? "pandas and NumPy" : "pandas and SciPy";
    const command = timeCommand("analyze", ...files);
    row(
      `${name}: ${title}`,
      ms(ours),
      longest ? ms(longest) : "under 50",
      ms(command),
      `${peerTitle} ${ms(theirs)}`,
      ratio(theirs, ours, target),
    );
    if (name === "J1") {
      const oracle = elapsed(() =>
        python(
          join(PUBLIC_DATA, "reference/reference.py"),
          join(WORK, "ibd-shares.tsv"),
          files[1],
          "Group",
          "HR",
          "IBD",
        ),
      );
      row(
        "J1, every column",
        ms(ours),
        "",
        "",
        `SciPy, a feature at a time ${ms(oracle)}`,
        ratio(oracle, ours, 30),
      );
    }
  }
}

/** What the browser takes to give a page a file's bytes, which no reader can go below. */
async function timeHandOver({ tab }: Page, path: string) {
  const input = await tab.evaluateHandle(() =>
    Object.assign(document.createElement("input"), { type: "file" }),
  );
  await input.uploadFile(path);
  return median(() =>
    input.evaluate(async ({ files }) => {
      const start = performance.now();
      await files[0].arrayBuffer();
      return performance.now() - start;
    }),
  );
}

export async function timeReads(browser, reads) {
  table(
    "Dropped table to what was read, ms",
    "Table",
    "Page",
    "Hand-over",
    "Command",
    "Peer",
    "Page ratio (target)",
    "Command ratio",
  );
  for (const { title, target, peer: library, path } of reads) {
    const page = await Page.open(browser);
    const ours = await median(async () => {
      const time = await timeOnPage(
        page,
        () => page.upload([path]),
        `document.querySelector(".data-view .pair")`,
      );
      await page.click("Start over");
      return time;
    });
    const handOver = await timeHandOver(page, path);
    await page.tab.close();
    const [command, theirs] = [timeCommand("inspect", path), peer("read", library, path)];
    row(
      title,
      ms(ours),
      ms(handOver),
      ms(command),
      `${library} ${ms(theirs)}`,
      ratio(theirs, ours, target),
      `${(theirs / command).toFixed(1)}x`,
    );
  }
}

export async function timeInteractions(browser, { title, files }) {
  table(`Interactions (${title}), ms`, "Action", "Time", "Budget");
  const opening = await median(async () => {
    const { tab } = await Page.open(browser);
    const time = await tab.evaluate(
      () => performance.getEntriesByType("navigation")[0].domContentLoadedEventEnd,
    );
    await tab.close();
    return time;
  });
  row("Open the page", ms(opening), 500);
  const page = await Page.open(browser);
  await page.drop(...files);
  let round = 0;
  const actions = {
    "Change the level": () => page.choose("Confidence level", round++ % 2 ? "95%" : "99%"),
    "Change the prevalence filter": () => page.enter("Present in at least", round++ % 2 ? "10" : "11"),
    "Sort the table": () => page.tab.click("thead th:nth-child(3) button"),
    "Select a feature": () => page.tab.click(`.listing tbody tr:nth-child(${2 + (round++ % 2)}) button`),
  };
  for (const [action, act] of Object.entries(actions))
    row(action, ms(await median(() => timeOnPage(page, act, DRAWN))), 100);
  await page.click("Save and share");
  const saving = await median(() => timeOnPage(page, () => page.download("Save the analysis"), FINISHED));
  row("Save the analysis", ms(saving), "");
  const saved = scratchFile("saved.hlebox", await page.download("Save the analysis"));
  const reopening = await median(async () => {
    await page.click("Start over");
    return timeOnPage(page, () => page.upload([saved]), `document.querySelector(".provenance")`);
  });
  row("Open it again, and check it", ms(reopening), "");
  const frames = [];
  for (const lesson of LESSONS) {
    await page.go(`learn/${lesson}`);
    await page.tab.focus(".knobs input");
    frames.push(
      await median(() =>
        timeOnPage(page, () => page.tab.keyboard.press(round++ % 2 ? "ArrowLeft" : "ArrowRight"), "true"),
      ),
    );
  }
  row("Move a lesson's slider, at worst", ms(Math.max(...frames)), 33);
  await page.tab.close();
  console.log(`\ndist/index.html: ${(statSync(PAGE).size / 1e6).toFixed(2)} MB (budget 5 MB)`);
}
