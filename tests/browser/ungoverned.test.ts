// The code in these tests is only parsed or bundled. None of it is ever run.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { build } from "vite";
import { ungovernedUses } from "../../www/build/ungoverned";
import config from "../../www/vite.config";
import { scratchFile } from "./page";

test("each way round the policy is refused", () => {
  for (const code of [
    "new RTCPeerConnection(a)",
    "new self.webkitRTCPeerConnection(a)",
    "new window[`RTCPeerConnection`](a)",
    "new WebTransport(a)",
    "navigator.sendBeacon(a, b)",
    "navigator.share(a)",
    "const a = navigator",
    "open(a)",
    "window.open(a)",
    "globalThis['open'](a)",
    "location = a",
    "location.href = a",
    "location.pathname = a",
    "location.assign(a)",
    "window.location.replace(a)",
    "document.location = a",
    "b({ location })",
    "navigation.navigate(a)",
    "history.back()",
    "parent.postMessage(a)",
    "opener.postMessage(a)",
    "a.href = b",
    "a.setAttribute('href', b)",
    "h('a', { href: '/elsewhere' })",
    "h('a', { href: '/elsewhere', download: a })",
    "h('a', { href: b })",
    "h('link', { rel: 'dns-prefetch' })",
    "document.createElement('iframe')",
    "h('p', { dangerouslySetInnerHTML: a })",
    "document.write(a)",
    "document.cookie = a",
    "localStorage.setItem(a, b)",
  ])
    assert.notDeepEqual(ungovernedUses(code), [], code);
});

test("what stays within the page is allowed", () => {
  for (const code of [
    "location.hash = a; b(location.origin + window.location.pathname)",
    "history.replaceState(null, '', a); b(navigator.hardwareConcurrency)",
    "h('a', { href: '#learn/' + a }); h('details', { open: a.open, top: a.parent })",
    "Object.assign(document.createElement('a'), { href: a, download: b }).click()",
    "class a { open() {} top = 1 }",
  ])
    assert.deepEqual(ungovernedUses(code), [], code);
});

/** Bundles a page and its worker with the product's own checks, and writes nothing. */
function bundle(page: string, worker: string) {
  const input = scratchFile("page.js", `import W from "./worker.js?worker&inline"; new W(); ${page}`);
  writeFileSync(join(dirname(input), "worker.js"), worker);
  return build({
    configFile: false,
    root: dirname(input),
    logLevel: "silent",
    plugins: config.plugins.filter(({ name }) => name === "refuse-ungoverned"),
    worker: config.worker,
    build: { write: false, modulePreload: false, rolldownOptions: { input } },
  });
}

test("the build fails on such code, in the page or in a worker", async () => {
  const harmless = "addEventListener('message', ({ data: open }) => console.log(open, open.length))";
  await bundle(harmless, harmless);
  await assert.rejects(bundle("window.open(name)", harmless), /does not govern.*\nopen, in/s);
  await assert.rejects(bundle(harmless, "new WebTransport(name)"), /does not govern.*\nWebTransport, in/s);
});
