import { perform } from "../../state/activity";
import { download } from "../parts/download";
import { Icon } from "../parts/Icon";
import type { Drawable } from "./drawable";
import { chartFile, chartWidth, FORMATS } from "./files";

/** `widest`, in millimetres, suits a small chart. */
export function SaveChart({ drawable, name, widest }: { drawable: Drawable; name: string; widest?: number }) {
  const save = (format: (typeof FORMATS)[number]) =>
    perform(
      async () =>
        download(
          `${name}.${format}`,
          await chartFile(drawable, format, Math.min(chartWidth(), chartWidth(widest))),
        ),
      "download",
    );
  return (
    <div class="save">
      <Icon name="download" />
      {FORMATS.map((format) => (
        <button
          key={format}
          type="button"
          aria-label={`Download the ${name} chart as ${format.toUpperCase()}`}
          onClick={() => save(format)}
        >
          {format.toUpperCase()}
        </button>
      ))}
    </div>
  );
}

export function SaveTable({ name, tsv, xlsx }: { name: string; tsv(): Uint8Array; xlsx(): Uint8Array }) {
  return (
    <div class="save">
      <Icon name="download" />
      {Object.entries({ tsv, xlsx }).map(([format, write]) => (
        <button
          key={format}
          type="button"
          aria-label={`Download the ${name === "results" ? "" : `${name} `}table as ${format.toUpperCase()}`}
          onClick={() => perform(async () => download(`${name}.${format}`, write()), "download")}
        >
          {format.toUpperCase()}
        </button>
      ))}
    </div>
  );
}
