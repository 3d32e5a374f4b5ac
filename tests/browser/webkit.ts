// Drives WebKitGTK, which Puppeteer cannot, through its WebDriver on this machine's loopback.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

/** The key under which the WebDriver standard returns an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const PATIENCE = 60_000;

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function eventually<T>(attempt: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export class WebKit {
  private constructor(
    private driver: ChildProcess,
    private address: string,
  ) {}

  /** Runs the work in a new browser, and ends the browser, its driver and its display afterwards. */
  static async with(work: (webkit: WebKit) => Promise<void>) {
    const port = await freePort();
    const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
      detached: true,
      stdio: "ignore",
    });
    const webkit = new WebKit(driver, `http://127.0.0.1:${port}`);
    try {
      await eventually(() => fetch(`${webkit.address}/status`));
      const { sessionId } = await webkit.send("/session", { capabilities: {} });
      webkit.address += `/session/${sessionId}`;
      await work(webkit);
    } finally {
      process.kill(-webkit.driver.pid);
    }
  }

  private async send(path: string, body: object) {
    const response = await fetch(this.address + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path} ${JSON.stringify(body)}: ${value.error} ${value.message}`);
    return value;
  }

  private async find(xpath: string): Promise<string> {
    return (await eventually(() => this.send("/element", { using: "xpath", value: xpath })))[ELEMENT];
  }

  open(file: string) {
    return this.send("/url", { url: pathToFileURL(file).href });
  }

  evaluate(expression: string) {
    return this.send("/execute/sync", { script: `return ${expression}`, args: [] });
  }

  async click(name: string) {
    await this.send(
      `/element/${await this.find(`//button[starts-with(normalize-space(), "${name}")]`)}/click`,
      {},
    );
  }

  /** Into a file input, the text is paths, one a line. */
  async type(inputType: string, text: string) {
    await this.send(`/element/${await this.find(`//input[@type="${inputType}"]`)}/value`, { text });
  }

  /** Waits until the page shows the pattern, and fails with the page's text if it never does. */
  shows(pattern: RegExp) {
    return eventually(async () => {
      const text = await this.evaluate("document.querySelector('main').textContent");
      if (!pattern.test(text)) throw new Error(`${pattern} is not in: ${text}`);
    });
  }

  /** The markers and the tested features, once the analysis has finished. */
  async counts(): Promise<number[]> {
    await this.find(`//main[.//*[@data-testid="marker-count"] and not(.//*[@class="progress"])]`);
    return this.evaluate(
      `[...document.querySelectorAll("[data-testid$=-count]")].map((count) => Number(count.textContent))`,
    );
  }
}
