// Finds the browser that tests and benchmarks drive.

import puppeteer, { type Browser } from "puppeteer-core";
import which from "which";
import { fail } from "./toolchain";

const CANDIDATES = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findBrowser(): string {
  const chosen = process.env.HLEBOX_BROWSER;
  const found = (chosen ? [chosen] : CANDIDATES)
    .map((name) => which.sync(name, { nothrow: true }))
    .find(Boolean);
  return (
    found ??
    fail(
      `The browser tests need Chromium or Chrome, and ${chosen ? `${chosen} was not found` : "neither is on PATH"}.\n` +
        'Install one ("sudo apt install chromium", "brew install --cask google-chrome"), or set HLEBOX_BROWSER to its path.',
    )
  );
}

/** Some tests run in Firefox too, if it is on PATH. */
export const firefoxPath = () =>
  ["firefox", "firefox-esr"].map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;

/** Others run in WebKit, Safari's engine, if WebKitGTK's driver and a virtual display are on PATH. */
export const hasWebKit = () =>
  ["WebKitWebDriver", "xvfb-run"].every((name) => which.sync(name, { nothrow: true }));

/** Firefox takes its folder for downloads only at its start. */
export function launchFirefox(downloads: string): Promise<Browser> {
  const extraPrefsFirefox = {
    "browser.download.folderList": 2,
    "browser.download.dir": downloads,
    "browser.download.alwaysOpenPanel": false,
    "browser.download.open_pdf_attachments_inline": false,
    "pdfjs.disabled": true,
    "security.fileuri.strict_origin_policy": true,
    "network.proxy.type": 0,
  };
  return puppeteer.launch({ browser: "firefox", executablePath: firefoxPath(), extraPrefsFirefox });
}

export function launchBrowser(flags: string[] = []): Promise<Browser> {
  // Chromium will not start its sandbox as root.
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: findBrowser(),
    args: ["--disable-component-update", "--disable-quic", ...asRoot, ...flags],
  });
}
