// A chart that the core draws. Hover, selection and the zoom box lie over it, so they cost no redraw.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Frame } from "../../engine/core";
import { isDark } from "../../state/view";
import { Icon } from "../parts/Icon";
import type { Drawable } from "./drawable";
import { type Point, Spots } from "./spots";

export type Zoom = [number, number, number, number];

interface Props {
  drawable: Drawable;
  selected?: number;
  /** Enlarges type and lines. */
  magnify?: number;
  /** What to say of a spot that has no tip of its own. */
  describe?(spot: number): ComponentChildren;
  onPick?(spot: number): void;
  /** What can be done with a spot that has a tip. A click selects the spot, and offers these beside it. */
  actions?(tip: string): ComponentChildren;
  onZoom?(zoom: Zoom | undefined): void;
}

const SMALLEST_ZOOM_BOX = 8;

/** On a Mac, a click with Control held is a right-click. */
const isPrimary = (event: PointerEvent) => event.button === 0 && !event.ctrlKey;

function useWidth(element: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = () => setWidth(element.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}

function zoomOf({ area, data: [left, right, bottom, top] }: Frame, from: Point, to: Point): Zoom {
  const x = (pixel: number) => left + ((right - left) * (pixel - area.left)) / (area.right - area.left);
  const y = (pixel: number) => bottom + ((top - bottom) * (area.bottom - pixel)) / (area.bottom - area.top);
  return [
    x(Math.min(from.x, to.x)),
    x(Math.max(from.x, to.x)),
    y(Math.max(from.y, to.y)),
    y(Math.min(from.y, to.y)),
  ];
}

export function Canvas({ drawable, selected, magnify = 1, describe, onPick, actions, onZoom }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(box);
  const dark = isDark.value;
  const [hovered, setHovered] = useState<{ spot: number; at: Point; of: unknown }>();
  const [drag, setDrag] = useState<{ from: Point; to: Point }>();
  // A spot is remembered by its tip, which outlasts a redraw.
  const [pinnedTip, setPinnedTip] = useState<string>();

  const drawn = useMemo(() => {
    if (!canvas.current || width === 0) return undefined;
    // Coordinates are whole backend pixels, so even a plain screen is drawn at twice its size.
    const look = { width: width / magnify, scale: Math.max(2, devicePixelRatio * magnify), dark };
    const drawing = drawable.draw(canvas.current, look);
    const { frame, description, height, tips } = drawing;
    const spots = new Spots(drawing.spots, magnify);
    drawing.free();
    return { frame, description, height: height * magnify, spots, tips };
  }, [...drawable.identity, width, dark, magnify]);

  // Once its spot is gone, a selection must not come back with it.
  useLayoutEffect(() => setPinnedTip((tip) => drawn?.tips.find((own) => own === tip)), [drawn]);

  const pointOf = (event: PointerEvent): Point => ({ x: event.offsetX, y: event.offsetY });
  const isZooming =
    drag &&
    Math.min(Math.abs(drag.to.x - drag.from.x), Math.abs(drag.to.y - drag.from.y)) > SMALLEST_ZOOM_BOX;
  const onPointerDown = (event: PointerEvent) => {
    if (!isPrimary(event) || !onZoom) return;
    canvas.current?.setPointerCapture(event.pointerId);
    setDrag({ from: pointOf(event), to: pointOf(event) });
  };
  const onPointerMove = (event: PointerEvent) => {
    const at = pointOf(event);
    const spot = drawn?.spots.nearest(at);
    setHovered(spot === undefined || isZooming ? undefined : { spot, at, of: drawn });
    if (drag) setDrag({ ...drag, to: at });
  };
  const onPointerUp = (event: PointerEvent) => {
    if (!isPrimary(event)) return;
    const spot = drawn?.spots.nearest(pointOf(event));
    if (actions) setPinnedTip(spot === undefined ? undefined : drawn?.tips[spot]);
    if (isZooming && drawn?.frame) onZoom?.(zoomOf(drawn.frame, drag.from, drag.to));
    else if (spot !== undefined) onPick?.(spot);
    setDrag(undefined);
  };
  const leave = () => {
    setHovered(undefined);
    setDrag(undefined);
  };

  const pinned = pinnedTip === undefined ? undefined : drawn?.tips.indexOf(pinnedTip);
  const pinnedAt = pinned === undefined ? undefined : drawn?.spots.rectOf(pinned);
  const hover = hovered?.of === drawn ? hovered : undefined;
  return (
    <div ref={box} class="chart">
      <canvas
        ref={canvas}
        role="img"
        aria-label={drawn?.description ?? "Chart"}
        style={{
          height: `${drawn?.height ?? 0}px`,
          cursor: hover && (onPick || actions) ? "pointer" : onZoom ? "crosshair" : "default",
        }}
        {...{ onPointerDown, onPointerMove, onPointerUp }}
        onPointerLeave={leave}
        onPointerCancel={leave}
        onDblClick={() => onZoom?.(undefined)}
      />
      <Highlight spots={drawn?.spots} spot={drawn?.tips.length ? pinned : selected} kind="selected" />
      <Highlight spots={drawn?.spots} spot={hover?.spot} kind="hovered" />
      {isZooming && (
        <div
          class="zoom-box"
          style={{
            left: `${Math.min(drag.from.x, drag.to.x)}px`,
            top: `${Math.min(drag.from.y, drag.to.y)}px`,
            width: `${Math.abs(drag.to.x - drag.from.x)}px`,
            height: `${Math.abs(drag.to.y - drag.from.y)}px`,
          }}
        />
      )}
      {pinnedTip !== undefined && pinnedAt && (
        <div
          class={`tooltip pinned ${pinnedAt.left > width / 2 ? "flipped" : ""}`}
          style={{ left: `${pinnedAt.left}px`, top: `${pinnedAt.top}px` }}
        >
          <p class="tip">{pinnedTip}</p>
          <button type="button" class="quiet" aria-label="Deselect" onClick={() => setPinnedTip(undefined)}>
            <Icon name="close" />
          </button>
          {actions?.(pinnedTip)}
        </div>
      )}
      {hover && hover.spot !== pinned && (
        <div
          class={`tooltip ${hover.at.x > width / 2 ? "flipped" : ""}`}
          style={{ left: `${hover.at.x}px`, top: `${hover.at.y}px` }}
        >
          {drawn?.tips.length ? <p class="tip">{drawn.tips[hover.spot]}</p> : describe?.(hover.spot)}
        </div>
      )}
    </div>
  );
}

function Highlight({ spots, spot, kind }: { spots?: Spots; spot?: number; kind: string }) {
  const rect = spot === undefined ? undefined : spots?.rectOf(spot);
  if (!rect) return null;
  const { left, top, right, bottom } = rect;
  const size = left === right ? {} : { width: `${right - left}px`, height: `${bottom - top}px` };
  return (
    <div
      class={`highlight ${kind} ${left === right ? "ring" : ""}`}
      style={{ left: `${left}px`, top: `${top}px`, ...size }}
    />
  );
}
