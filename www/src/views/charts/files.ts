// A chart as files, always in the light theme and of the chosen width, whatever the window.

import { lessonState, withResolution } from "../../engine/core";
import { figureWidth } from "../../state/view";
import { type Drawable, figureOf } from "./drawable";

const DOTS_PER_INCH = 300;
const PIXELS_PER_INCH = 96;

export const FORMATS = ["svg", "pdf", "png"] as const;

/** In CSS pixels. */
export const chartWidth = (millimetres = figureWidth.value) => (millimetres / 25.4) * PIXELS_PER_INCH;

export async function chartFile(
  drawable: Drawable,
  format: (typeof FORMATS)[number],
  width = chartWidth(),
): Promise<Uint8Array> {
  const canvas = document.createElement("canvas");
  if (format === "svg") return new TextEncoder().encode(drawable.svg(width));
  if (format === "pdf") return drawable.pdf(width, canvas);
  drawable.draw(canvas, { width, scale: DOTS_PER_INCH / PIXELS_PER_INCH, dark: false }).free();
  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!image) throw new Error("The chart is too large for a PNG. Save it as SVG or PDF.");
  return withResolution(new Uint8Array(await image.arrayBuffer()), DOTS_PER_INCH);
}

export function captionOf(drawable: Drawable): string {
  const drawing = drawable.draw(document.createElement("canvas"), {
    width: chartWidth(),
    scale: 0.1,
    dark: false,
  });
  const { description } = drawing;
  drawing.free();
  return description;
}

export function warmUp(): void {
  for (const { content } of lessonState("worlds", []).view.exhibit.figures) captionOf(figureOf(content));
}
