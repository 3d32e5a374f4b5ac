// The Rust core, compiled once for the page and its workers.

import init from "../../pkg/hlebox";

export * from "../../pkg/hlebox";

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(document.getElementById("core")?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const unpacked = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
  const module = await WebAssembly.compile(await unpacked.arrayBuffer());
  await init({ module_or_path: module });
  return module;
}

/** Nothing else from this file may be called before this settles. */
export const compiled: Promise<WebAssembly.Module> = compile();
