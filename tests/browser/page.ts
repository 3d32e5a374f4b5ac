// Drives the built page as a user would: from file://, with the network off.

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Browser, Page as Tab } from "puppeteer-core";
import { PUBLIC_DATA, ROOT } from "../../www/build/toolchain";

export const PAGE = join(ROOT, "dist/index.html");
export const FIXTURES = join(ROOT, "tests/fixtures");
export const IBD = join(PUBLIC_DATA, "data/ibd");

export const LESSONS = ["worlds", "reference", "zeros", "bias", "regression", "centres", "pairs", "thousand"];

const scratch = mkdtempSync(join(tmpdir(), "hlebox-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const FIREFOX_DOWNLOADS = mkdtempSync(join(scratch, "firefox-"));

export function scratchFile(name: string, content: string | Uint8Array) {
  const path = join(mkdtempSync(join(scratch, "in-")), name);
  writeFileSync(path, content);
  return path;
}

export class Page {
  requests: string[] = [];
  errors: string[] = [];

  constructor(
    public tab: Tab,
    public isFirefox: boolean,
  ) {}

  static async open(
    browser: Browser,
    { width = 1440, height = 900, dark = false, before = "", file = PAGE, fragment = "" } = {},
  ) {
    const tab = await browser.newPage();
    const page = new Page(tab, /firefox/i.test(await browser.version()));
    const address = pathToFileURL(file).href;
    tab.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) ||
        request.url().split("#")[0] === address ||
        page.requests.push(request.url()),
    );
    tab.on("pageerror", (error) => page.errors.push(String(error)));
    tab.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
    await tab.setViewport({ width, height });
    if (!page.isFirefox)
      await tab.emulateMediaFeatures([{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }]);
    await tab.setOfflineMode(true);
    if (before) await tab.evaluateOnNewDocument(before);
    await tab.goto(address + fragment);
    return page;
  }

  async idle() {
    await this.tab.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    await this.tab.waitForFunction("!document.querySelector('.progress')", {
      polling: "mutation",
      timeout: 120_000,
    });
  }

  async upload(files: string[]) {
    await (await this.tab.$("input[type=file][multiple]")).uploadFile(...files);
  }

  async drop(...files: string[]) {
    await this.upload(files);
    await this.tab.waitForSelector(".progress, .problems, .data-view, .results-view, .unlock, .exhibit");
    await this.idle();
  }

  /** Answers the question about a drop, by the start of a button's text. */
  async answer(choice: string) {
    await this.tab
      .locator(`::-p-xpath(//dialog//button[starts-with(normalize-space(), "${choice}")])`)
      .click();
    await this.idle();
  }

  async click(name: string) {
    await this.tab
      .locator(
        `::-p-xpath(//*[self::button or self::summary or self::label][starts-with(normalize-space(), "${name}") or @aria-label="${name}"])`,
      )
      .click();
    await this.idle();
  }

  private async change(label: string, value: string, nth: number) {
    await this.tab.evaluate(
      async (label, value, nth) => {
        const { control } = [...document.querySelectorAll("label")].filter(
          (own) => own.textContent === label,
        )[nth];
        if (control.role === "combobox") {
          control.value = value;
          control.dispatchEvent(new Event("input", { bubbles: true }));
          await new Promise((resolve) => setTimeout(resolve));
          const options = control.parentElement.querySelectorAll("[role=option]");
          return [...options].find((option) => option.textContent === value).click();
        }
        control.value = control.options
          ? [...control.options].find((option) => option.text === value).value
          : value;
        control.dispatchEvent(new Event("change", { bubbles: true }));
      },
      label,
      value,
      nth,
    );
    await this.idle();
  }

  /** Follows a link within the page, such as `learn/zeros`. */
  async go(fragment: string) {
    await this.tab.evaluate((fragment) => {
      location.hash = fragment;
    }, fragment);
    await this.idle();
    await this.tab.waitForSelector(".learn, .simulate, .start, .steps");
    await this.idle();
  }

  choose(label: string, option: string, nth = 0) {
    return this.change(label, option, nth);
  }

  enter(label: string, value: string) {
    return this.change(label, value, 0);
  }

  /** What a labelled control shows: the text of a menu's option, a field's value, or whether a box is ticked. */
  shown(label: string): Promise<string | boolean> {
    return this.tab.evaluate((label) => {
      const { control } = [...document.querySelectorAll("label")].find((own) => own.textContent === label);
      if (control.type === "checkbox") return control.checked;
      return control.options ? control.selectedOptions[0].text : control.value;
    }, label);
  }

  /** The texts of a menu's options. */
  offered(label: string): Promise<string[]> {
    return this.tab.evaluate((label) => {
      const { control } = [...document.querySelectorAll("label")].find((own) => own.textContent === label);
      return [...control.options].map((option) => option.text);
    }, label);
  }

  text(selector: string): Promise<string> {
    return this.tab.$$eval(selector, (elements) => elements.map((element) => element.textContent).join("\n"));
  }

  /** Picks the grouping, and accepts the page's advice on the design. */
  async compareBy(column: string) {
    if (await this.tab.$(".groupings"))
      await this.tab.locator(`::-p-xpath(//button[strong="${column}"])`).click();
    else await this.choose("Groups from", column);
    await this.idle();
    if (await this.tab.$(".question")) await this.click("Continue");
  }

  /** The markers and the tested features. */
  async counts() {
    await this.tab.waitForSelector("[data-testid=marker-count]");
    return (await this.text("[data-testid=marker-count], [data-testid=tested-count]"))
      .split("\n")
      .map(Number);
  }

  async download(button: string) {
    const folder = this.isFirefox ? FIREFOX_DOWNLOADS : mkdtempSync(join(scratch, "out-"));
    if (!this.isFirefox)
      await (await this.tab.createCDPSession()).send("Browser.setDownloadBehavior", {
        behavior: "allow",
        downloadPath: folder,
      });
    await this.click(button);
    for (let tries = 0; tries < 400; tries++, await sleep(25)) {
      const [name, ...others] = readdirSync(folder);
      if (!name?.startsWith("hlebox-") || others.length > 0 || /\.(crdownload|part)$/.test(name)) continue;
      const content = readFileSync(join(folder, name));
      if (content.length === 0) continue;
      rmSync(join(folder, name));
      return content;
    }
    throw new Error(`${button} downloaded nothing`);
  }
}

export const withoutPublicData = existsSync(IBD) ? false : "the public data sets are not here";

/** Makes the page see this many cores, and keeps its workers where a test can reach them. */
export const withWorkers = (count: number) => `
  Object.defineProperty(navigator, "hardwareConcurrency", { value: ${count} });
  globalThis.workers = [];
  globalThis.Worker = class extends Worker { constructor(...given) { super(...given); workers.push(this); } };`;
