// The table's body. Only the rows in view exist, so its length costs nothing.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Heading, ListedRow, Results, Summary } from "../../engine/core";
import { activeQuery, adjustment, changeQuery, listed, query, select, selected } from "../../state/view";
import { rankName } from "../parts/words";

/** As in table.css. */
const ROW_HEIGHT = 30;
const VISIBLE_ROWS = 14;
const SPARE_ROWS = 6;
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: VISIBLE_ROWS,
  PageUp: -VISIBLE_ROWS,
};

interface Props {
  results: Results;
  summary: Summary;
  headings: Heading[];
  isShown(heading: Heading): boolean;
}

export function Rows({ results, summary, headings, isShown }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const features = listed.value;
  const current = selected.value;

  const lastQuery = useRef(query.value);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box) return;
    const place = lastQuery.current === query.value && current !== undefined ? features.indexOf(current) : 0;
    lastQuery.current = query.value;
    if (place < 0) return;
    box.scrollTop = Math.min(
      place * ROW_HEIGHT,
      Math.max(box.scrollTop, (place + 2 - VISIBLE_ROWS) * ROW_HEIGHT),
    );
    setTop(box.scrollTop);
    if (box.querySelector("tbody")?.contains(document.activeElement)) {
      requestAnimationFrame(() =>
        box.querySelector<HTMLElement>("[aria-current=true] button")?.focus({ preventScroll: true }),
      );
    }
  }, [features, current]);

  const onKeyDown = (event: KeyboardEvent, place: number) => {
    const step = STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    select(features[Math.max(0, Math.min(features.length - 1, place + step))] as number);
  };

  const first = Math.max(
    0,
    Math.min(Math.floor(top / ROW_HEIGHT), features.length - VISIBLE_ROWS) - SPARE_ROWS,
  );
  const rows = results.rows(
    features.subarray(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS),
    adjustment.value,
  );
  const shown = headings.map((heading, index) => ({ ...heading, index })).filter(isShown);
  const gap = (count: number) => count > 0 && <tr style={{ height: `${count * ROW_HEIGHT}px` }} />;
  return (
    <div ref={scroller} class="scroller" onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
      <table aria-rowcount={features.length + 1}>
        <thead>
          <tr>
            <SortHeading id="feature" label="Feature" />
            <th scope="col" class="interval">
              <span class="reference">{summary.contrast.reference}</span>
              <span class="unseen"> higher on the left; on the right: </span>
              <span class="test">{summary.contrast.test}</span>
            </th>
            {shown.map(({ id, label }) => (
              <SortHeading key={id} id={id} label={label} />
            ))}
          </tr>
        </thead>
        <tbody>
          {gap(first)}
          {rows.map((row, offset) => (
            <tr
              key={row.feature}
              aria-rowindex={first + offset + 2}
              aria-current={row.feature === current}
              class={row.direction}
              onClick={() => select(row.feature)}
            >
              <th scope="row">
                <button
                  type="button"
                  title={row.name}
                  onKeyDown={(event) => onKeyDown(event, first + offset)}
                >
                  <i class="sign" />
                  <span class="name">{row.shortName}</span>
                  {summary.ranks.length > 1 && <span class="rank">{rankName(row.rank)}</span>}
                </button>
              </th>
              <td>
                <Bar row={row} />
                <span class="unseen">
                  {row.direction ? `Marker, higher in ${summary.contrast[row.direction]}` : "Not a marker"}
                </span>
              </td>
              {shown.map(({ id, index }) => (
                <td key={id}>{row.cells[index]}</td>
              ))}
            </tr>
          ))}
          {gap(features.length - first - rows.length)}
        </tbody>
      </table>
      {features.length === 0 && <p class="empty">No tested feature matches.</p>}
    </div>
  );
}

function SortHeading({ id, label }: { id: string; label: string }) {
  const { sortBy, descending } = activeQuery.value;
  const order = sortBy !== id ? undefined : descending ? "descending" : "ascending";
  const startsHigh = !/^(feature|[pq](_|$))/.test(id);
  return (
    <th scope="col" aria-sort={order}>
      <button
        type="button"
        title={label}
        onClick={() => changeQuery({ sortBy: id, descending: order ? !descending : startsHigh })}
      >
        {label}
      </button>
    </th>
  );
}

function Bar({ row: { bar, isPresence } }: { row: ListedRow }) {
  if (Number.isNaN(bar[1])) return <span class="hint">flagged</span>;
  const [low, estimate, high] = bar.map((value) => 50 + 50 * value) as typeof bar;
  return (
    <span class={`bar centred ${isPresence ? "presence" : ""}`}>
      <i class="span" style={{ left: `${low}%`, width: `${high - low}%` }} />
      <i class="point" style={{ left: `${estimate}%` }} />
    </span>
  );
}
