// What makes the build one file, under a policy that forbids it any request.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";
import { licences } from "./licences.ts";
import { ROOT } from "./toolchain.ts";

/** Puts the core in the page as gzip and base64, in an element that no script parser has to read, and the licences likewise. */
export function embedCore(): Plugin {
  return {
    name: "embed-core",
    transformIndexHtml() {
      const packed = gzipSync(readFileSync(join(ROOT, "www/pkg/hlebox_bg.wasm")), { level: 9 });
      const attrs = { type: "application/octet-stream", id: "core" };
      return [
        { tag: "script", attrs, children: packed.toString("base64"), injectTo: "body" },
        {
          tag: "script",
          attrs: { type: "text/plain", id: "licences" },
          children: licences().replace(/<(?=[/!]|script)/gi, "< "),
          injectTo: "body",
        },
      ];
    },
  };
}

/** Allows only the page's own script and style, and no request. `ungoverned.ts` covers what a policy cannot. */
export function sealPage(): Plugin {
  return {
    name: "seal-page",
    apply: "build",
    closeBundle() {
      const path = join(ROOT, "dist/index.html");
      const page = readFileSync(path, "utf8");
      const hash = (pattern: RegExp) =>
        `'sha256-${createHash("sha256")
          .update(pattern.exec(page)?.[1] ?? "")
          .digest("base64")}'`;
      const policy = [
        "default-src 'none'",
        "connect-src 'none'",
        `script-src ${hash(/<script type="module"[^>]*>(.*?)<\/script>/s)} 'wasm-unsafe-eval'`,
        `style-src ${hash(/<style[^>]*>(.*?)<\/style>/s)}`,
        "worker-src blob:",
        "img-src blob: data:",
        "font-src data:",
        "base-uri 'none'",
        "form-action 'none'",
      ].join("; ");
      const charset = '<meta charset="utf-8" />';
      writeFileSync(
        path,
        page.replace(
          charset,
          `${charset}\n    <meta http-equiv="Content-Security-Policy" content="${policy}" />`,
        ),
      );
    },
  };
}
