// Words, figures and tables that the core has put together.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  type Cell,
  type Exhibit,
  type Figure,
  type Sheet,
  sheetTsv,
  sheetXlsx,
  type Titled,
} from "../../engine/core";
import type { Outcome } from "../../state/job";
import { seenExhibits } from "../../state/view";

import { Notes } from "../parts/Notes";
import { grouped, rounded } from "../parts/words";
import { Canvas } from "./Canvas";
import { figureOf } from "./drawable";
import { SaveChart, SaveTable } from "./Save";

const MOST_ROWS = 300;
const SEARCHED_ROWS = 20;

interface Props {
  /** What can be done with a selected point, given the first line of its tip. */
  actions?(subject: string): ComponentChildren;
  /** Controls, which stand above the finding and so keep still. */
  children?: ComponentChildren;
}

export interface JobExhibitProps extends Props {
  outcome: Outcome<Exhibit | undefined>;
  title: string;
  /** Once it has been seen, it goes into the manuscript's archive. */
  isForManuscript?: boolean;
}

/** An exhibit that a job is working out, or the reason why there is none. */
export function JobExhibit({ outcome, title, actions, children, isForManuscript }: JobExhibitProps) {
  const { value, refusal, isStale, isStopped, retry } = outcome;
  if (isForManuscript && value && !isStale && !isStopped) seenExhibits.set(title, value);
  return (
    <section class={`card exhibit ${isStale ? "stale" : ""}`} aria-label={title}>
      <h2 class="kicker">{title}</h2>
      {isStopped && (
        <div class="row">
          <p>It was stopped before the end.</p>
          <button type="button" class="primary" onClick={retry}>
            Run it again
          </button>
        </div>
      )}
      {refusal && <Notes notes={[{ warning: true, text: refusal }]} />}
      {children}
      {value && <ExhibitBody exhibit={value} actions={actions} />}
    </section>
  );
}

export function ExhibitBody({
  exhibit: { lead, notes, named_samples, figures, sheets, leads_with_sheet },
  actions,
}: Props & { exhibit: Exhibit }) {
  return (
    <>
      <p class="lead finding">{lead}</p>
      <Notes notes={[...notes, ...named_samples]} />
      {leads_with_sheet && sheets[0] && <SheetView sheet={sheets[0]} startsOpen />}
      <div class="figures">
        {figures.map((figure) => (
          <FigureView key={figure.name} figure={figure} actions={actions} />
        ))}
      </div>
      {sheets.slice(leads_with_sheet ? 1 : 0).map((sheet) => (
        <SheetView key={sheet.name} sheet={sheet} />
      ))}
    </>
  );
}

export function FigureView({
  figure: { name, title, content },
  actions,
}: Props & { figure: Titled<Figure> }) {
  const drawable = figureOf(content);
  return (
    <figure class={"grid" in content || ("boxes" in content && content.boxes.cells.length > 2) ? "wide" : ""}>
      <figcaption class="toolbar">
        <strong>{title}</strong>
        <SaveChart drawable={drawable} name={name} />
      </figcaption>
      <Canvas drawable={drawable} actions={actions && ((tip) => actions(tip.split("\n")[0] ?? ""))} />
    </figure>
  );
}

const shown = (cell: Cell) =>
  typeof cell === "number" ? rounded(cell) : typeof cell === "boolean" ? (cell ? "yes" : "no") : cell;

export function SheetView({
  sheet: { name, title, content },
  startsOpen = false,
}: {
  sheet: Titled<Sheet>;
  startsOpen?: boolean;
}) {
  const [isOpen, setOpen] = useState(startsOpen);
  const [search, setSearch] = useState("");
  const { columns } = content;
  const rows = search
    ? content.rows.filter((row) => row.join(" ").toLowerCase().includes(search.toLowerCase()))
    : content.rows;
  const align = (column: number) => (typeof rows[0]?.[column] === "string" ? "text" : "");
  return (
    <details class="sheet" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Table: {title}</summary>
      {isOpen && (
        <>
          <div class="row">
            <SaveTable name={name} tsv={() => sheetTsv(content)} xlsx={() => sheetXlsx(content)} />
            {content.rows.length > SEARCHED_ROWS && (
              <input
                type="search"
                placeholder="Search"
                aria-label={`Search the ${name} table`}
                value={search}
                onInput={({ currentTarget }) => setSearch(currentTarget.value)}
              />
            )}
            {rows.length > MOST_ROWS && (
              <span class="hint">
                The first {MOST_ROWS} of {grouped(rows.length)} rows. The file has them all.
              </span>
            )}
          </div>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <section aria-label={`${title}, as a table`} tabIndex={0}>
            <table>
              <thead>
                <tr>
                  {columns.map((column, index) => (
                    <th key={index} scope="col" class={align(index)}>
                      {column.replaceAll("_", " ")}
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {rows.slice(0, MOST_ROWS).map((row, index) => (
                  <tr key={index}>
                    {row.map((cell, column) => (
                      <td key={column} class={align(column)}>
                        {shown(cell)}
                      </td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
          </section>
        </>
      )}
    </details>
  );
}
