// The shift and its interval alone, on one worker in Chromium.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../www/build/toolchain";
import { median, ms, output, peer, ratio, row, table, WORK } from "./timing";

/** The page's core does not export the kernel, so one that does is built here. */
const CORE = join(WORK, "kernel");

const TIMER = `
onmessage = ({ data: { core, values, test, reference } }) => {
  initSync({ module: core });
  const start = performance.now();
  shiftIntervals(values, test, reference, 0.95);
  postMessage(performance.now() - start);
};`;

export async function timeKernels(browser, kernels) {
  run("tsx", ["www/build/wasm.ts", "release", "--features", "kernel-benchmark", "--out", CORE]);
  const glue = readFileSync(join(CORE, "hlebox.js"), "utf8").replace(/^export \{.*$|^export /gm, "");
  table(
    "Shift and 95% interval, ms",
    "Workload",
    "Chromium, one worker",
    "Native",
    "Fastest peer",
    "Ratio (target)",
  );
  const page = await browser.newPage();
  await page.setContent("<input type=file multiple>");
  for (const { name, title, target, path, test, reference } of kernels) {
    await (await page.$("input")).uploadFile(join(CORE, "hlebox_bg.wasm"), path);
    await page.evaluate(async (source) => {
      const [core, values] = await Promise.all(
        [...document.querySelector("input").files].map((file) => file.arrayBuffer()),
      );
      globalThis.worker ??= new Worker(URL.createObjectURL(new Blob([source])));
      globalThis.input = { core, values: new Float64Array(values) };
    }, glue + TIMER);
    const ours = await median(() =>
      page.evaluate(
        (sizes) =>
          new Promise((resolve) => {
            worker.onmessage = ({ data }) => resolve(data);
            worker.postMessage({ ...input, ...sizes });
          }),
        { test, reference },
      ),
    );
    const { native, pragmastat } = JSON.parse(
      output("cargo", "bench", "--quiet", "--bench", "kernel", "--", path, test, reference),
    );
    const numpy = peer("kernel", path, test, reference);
    const [best, time] = pragmastat && pragmastat < numpy ? ["pragmastat", pragmastat] : ["NumPy", numpy];
    row(`${name}: ${title}`, ms(ours), ms(native), `${best} ${ms(time)}`, ratio(time, ours, target));
  }
  await page.close();
}
