// A chart that the core draws. Hover, selection and the zoom box lie over it, so they cost no redraw.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Chart, Frame, Results } from "../../engine/core";
import { adjustment, isDark, select, selected } from "../../state/view";
import { type Point, Spots } from "./spots";

export type Zoom = [number, number, number, number];

interface Props {
  results: Results;
  chart: Chart;
  onZoom?(zoom: Zoom | undefined): void;
}

const SMALLEST_ZOOM_BOX = 8;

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

export function ChartCanvas({ results, chart, onZoom }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(box);
  const dark = isDark.value;
  const key = JSON.stringify(chart);
  const [hovered, setHovered] = useState<{ feature: number; at: Point; results: Results }>();
  const [drag, setDrag] = useState<{ from: Point; to: Point }>();

  const drawn = useMemo(() => {
    if (!canvas.current || width === 0) return undefined;
    // Coordinates are whole backend pixels, so even a plain screen is drawn at twice its size.
    const look = { width, scale: Math.max(2, devicePixelRatio), dark };
    const drawing = results.draw(canvas.current, JSON.parse(key) as Chart, look);
    const { frame, description, height } = drawing;
    const spots = new Spots(drawing.spots);
    drawing.free();
    return { frame, description, height, spots };
  }, [results, key, width, dark]);

  const pointOf = (event: PointerEvent): Point => ({ x: event.offsetX, y: event.offsetY });
  const isZooming =
    drag &&
    Math.min(Math.abs(drag.to.x - drag.from.x), Math.abs(drag.to.y - drag.from.y)) > SMALLEST_ZOOM_BOX;
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0 || !onZoom) return;
    canvas.current?.setPointerCapture(event.pointerId);
    setDrag({ from: pointOf(event), to: pointOf(event) });
  };
  const onPointerMove = (event: PointerEvent) => {
    const at = pointOf(event);
    const feature = drawn?.spots.featureAt(at);
    setHovered(feature === undefined || isZooming ? undefined : { feature, at, results });
    if (drag) setDrag({ ...drag, to: at });
  };
  const onPointerUp = (event: PointerEvent) => {
    const feature = drawn?.spots.featureAt(pointOf(event));
    if (isZooming && drawn?.frame) onZoom?.(zoomOf(drawn.frame, drag.from, drag.to));
    else if (feature !== undefined) select(feature);
    setDrag(undefined);
  };
  const leave = () => {
    setHovered(undefined);
    setDrag(undefined);
  };

  const hover = hovered?.results === results ? hovered : undefined;
  return (
    <div ref={box} class="chart">
      <canvas
        ref={canvas}
        role="img"
        aria-label={drawn?.description ?? "Chart"}
        style={{
          height: `${drawn?.height ?? 0}px`,
          cursor: hover ? "pointer" : onZoom ? "crosshair" : "default",
        }}
        {...{ onPointerDown, onPointerMove, onPointerUp }}
        onPointerLeave={leave}
        onPointerCancel={leave}
        onDblClick={() => onZoom?.(undefined)}
      />
      <Highlight spots={drawn?.spots} feature={selected.value} kind="selected" />
      <Highlight spots={drawn?.spots} feature={hover?.feature} kind="hovered" />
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
      {hover && <Tooltip {...hover} flipped={hover.at.x > width / 2} />}
    </div>
  );
}

function Highlight({ spots, feature, kind }: { spots?: Spots; feature?: number; kind: string }) {
  const rect = feature === undefined ? undefined : spots?.rectOf(feature);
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

function Tooltip({
  results,
  feature,
  at,
  flipped,
}: {
  results: Results;
  feature: number;
  at: Point;
  flipped: boolean;
}) {
  const [row] = results.rows(Uint32Array.of(feature), adjustment.value);
  const headings = results.headings(adjustment.value);
  return (
    <div class={`tooltip ${flipped ? "flipped" : ""}`} style={{ left: `${at.x}px`, top: `${at.y}px` }}>
      <strong>{row?.shortName}</strong>
      <dl>
        {headings.map(
          ({ id, label, optional }, index) =>
            !optional && (
              <div key={id}>
                <dt>{label}</dt>
                <dd>{row?.cells[index]}</dd>
              </div>
            ),
        )}
      </dl>
    </div>
  );
}
