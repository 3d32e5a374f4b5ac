const TYPES: Record<string, string> = {
  html: "text/html",
  pdf: "application/pdf",
  png: "image/png",
  svg: "image/svg+xml",
  tsv: "text/tab-separated-values",
  txt: "text/plain",
  zip: "application/zip",
};

/** `name` has its extension, and lacks the product's prefix. */
export function download(name: string, content: string | Uint8Array): void {
  const type = TYPES[name.split(".").pop() ?? ""] ?? "application/octet-stream";
  const href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  Object.assign(document.createElement("a"), { href, download: `hlebox-${name}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
