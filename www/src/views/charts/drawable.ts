import {
  type Chart,
  type Drawing,
  drawFigure,
  type Figure,
  figurePdf,
  figureSvg,
  type Look,
  type Results,
} from "../../engine/core";

/** Anything that the core can draw. */
export interface Drawable {
  /** It is drawn again when either changes. */
  identity: [unknown, unknown];
  draw(canvas: HTMLCanvasElement, look: Look): Drawing;
  svg(width: number): string;
  /** The canvas is a spare one. */
  pdf(width: number, canvas: HTMLCanvasElement): Uint8Array;
}

export const chartOf = (results: Results, chart: Chart): Drawable => ({
  identity: [results, JSON.stringify(chart)],
  draw: (canvas, look) => results.draw(canvas, chart, look),
  svg: (width) => results.svg(chart, width),
  pdf: (width, canvas) => results.pdf(chart, width, canvas),
});

export const figureOf = (figure: Figure): Drawable => ({
  identity: [figure, undefined],
  draw: (canvas, look) => drawFigure(canvas, figure, look),
  svg: (width) => figureSvg(figure, width),
  pdf: (width, canvas) => figurePdf(figure, width, canvas),
});
