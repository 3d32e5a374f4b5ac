// The Rust core, compiled once for the page and its workers.

import init, { onPanic } from "../../pkg/hlebox";
import { notePanic } from "./crash";
import { fromBase64 } from "./document";

export * from "../../pkg/hlebox";

async function compile(): Promise<WebAssembly.Module> {
  const packed = fromBase64(document.getElementById("core")?.textContent ?? "");
  const unpacked = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
  const module = await WebAssembly.compile(await unpacked.arrayBuffer());
  await init({ module_or_path: module });
  onPanic(notePanic);
  return module;
}

/** Nothing else from this file may be called before this settles. */
export const compiled: Promise<WebAssembly.Module> = compile();
