// Times the product beside its peers. Arguments choose parts or workloads: `npm run bench -- K1 J1 interactions`.

import { existsSync } from "node:fs";
import { cpus } from "node:os";
import { launchBrowser } from "../../www/build/browser";
import { run } from "../../www/build/toolchain";
import { IBD } from "../browser/page";
import { timeGrowth, timeGrowthOnPage } from "./growth";
import { timeInteractions, timeJobs, timeReads } from "./jobs";
import { timeKernels } from "./kernels";
import { METHODS, timeMethods } from "./methods";
import { installPeers, python, WORK } from "./timing";

const chosen = process.argv.slice(2);
const isChosen = ({ name }) => chosen.length === 0 || chosen.some((start) => name.startsWith(start));

installPeers();
run("cargo", ["build", "--release", "--quiet"]);
const { kernels, jobs, reads } = JSON.parse(
  python("tests/bench/inputs.py", WORK, ...(existsSync(IBD) ? [IBD] : [])),
);
const usual = jobs.find(({ name }) => name === "J1" || name === "J3");

const browser = await launchBrowser();
try {
  console.log(`${cpus()[0].model}, ${cpus().length} cores, ${await browser.version()}`);
  if (kernels.some(isChosen)) await timeKernels(browser, kernels.filter(isChosen));
  if (jobs.some(isChosen)) await timeJobs(browser, jobs.filter(isChosen));
  if (reads.some(isChosen)) await timeReads(browser, reads.filter(isChosen));
  if (METHODS.some(isChosen)) await timeMethods(browser, METHODS.filter(isChosen));
  if (isChosen({ name: "interactions" })) await timeInteractions(browser, usual);
} finally {
  await browser.close();
}
if (isChosen({ name: "growth" })) timeGrowth();
if (isChosen({ name: "memory" }) && process.platform === "linux") await timeGrowthOnPage();
