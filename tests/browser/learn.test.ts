import assert from "node:assert/strict";
import type { Page } from "./page";
import { pageTest } from "./suite";

const readouts = async (page: Page) => (await page.text(".readouts dd")).split("\n");

/** By keyboard alone. */
async function nudge(page: Page, nth: number, key: string, times = 1) {
  await (await page.tab.$$(".knobs :is(input, select)"))[nth].focus();
  for (let press = 0; press < times; press++) await page.tab.keyboard.press(key as "End");
  await page.idle();
}

pageTest("each lesson's values answer a control", async (page) => {
  for (const [lesson, move, readout, expected] of [
    ["worlds", [0, "ArrowRight", 40], 0, "0.5, 0.2, 0.3"],
    ["reference", [7, "ArrowDown"], 2, "0"],
    ["zeros", [1, "ArrowLeft", 10], 0, "0.905"],
    ["bias", [1, "ArrowLeft", 12], 1, "4.33, 0.289, 1.16"],
    ["regression", [3, "ArrowDown"], 1, "0, 0"],
    ["centres", [1, "End"], 2, "0"],
    ["pairs", [10, "End"], 1, "−∞, ∞"],
    ["thousand", [1, "Home"], 2, "0"],
  ] as [string, [number, string, number?], number, string][]) {
    await page.go(`learn/${lesson}`);
    const before = await readouts(page);
    await nudge(page, ...move);
    assert.notEqual(before[readout], expected, lesson);
    assert.equal((await readouts(page))[readout], expected, lesson);
    assert.ok(await page.tab.$(".prose math"));
    await page.click("Reset");
    assert.deepEqual(await readouts(page), before);
  }
});

pageTest("a link holds a lesson's state, and a mangled one still shows a lesson", async (page) => {
  await page.go("learn/reference");
  await nudge(page, 3, "End");
  await page.tab.waitForFunction("location.hash === '#learn/reference?after1=100'");
  await page.tab.reload();
  await page.tab.waitForSelector(".readouts");
  assert.equal((await readouts(page))[1], "3.32");
  for (const fragment of [
    "learn/worlds?x1=-5&x2=0&x3=1e999&depth=%zz&<b>",
    "learn/worlds?x1=0&x2=0&x3=0",
    "learn/nothing?=",
  ]) {
    await page.go(fragment);
    assert.doesNotMatch(await page.text(".lesson"), /NaN/);
    assert.equal((await page.tab.$$(".scenes canvas")).length, 2);
  }
  assert.match(await page.text(".learn"), /names no lesson/);
});

pageTest("a checkpoint is answered, and the idea opens in Analyze and links back", async (page) => {
  await page.go("learn/reference");
  await page.click("It rises");
  assert.match(await page.text(".prediction"), /Not so.*It falls.*0.333 with C and 0 without/);
  await page.click("Analyse on the CLR scale");
  await page.tab.waitForSelector("::-p-text(ratio to the geometric mean)");
  await page.tab.click('[aria-label="Lesson on: Equalise depth"]');
  await page.tab.waitForSelector("::-p-text(Is it absent)");
});
