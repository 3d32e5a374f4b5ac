import { useMemo, useState } from "preact/hooks";
import type { Results, Summary } from "../../engine/core";
import { showContrast } from "../../state/analysis";
import { ExhibitBody } from "../charts/ExhibitView";
import { grouped } from "../parts/words";

/** Picks the contrast on show, and lays the markers of all side by side. */
export function Contrasts({ results, summary }: { results: Results; summary: Summary }) {
  const [isOpen, setOpen] = useState(false);
  const exhibit = useMemo(() => isOpen && results.acrossContrasts(), [results, summary, isOpen]);
  return (
    <section class="card contrasts" aria-label="Contrasts">
      <fieldset class="ranks" aria-label="Markers by contrast; choose one to see it">
        {summary.contrasts.map(([contrast, markers], index) => (
          <button
            key={index}
            type="button"
            aria-pressed={
              contrast.test === summary.contrast.test && contrast.reference === summary.contrast.reference
            }
            onClick={() => showContrast(contrast)}
          >
            {contrast.test} <span>vs</span> {contrast.reference} <strong>{grouped(markers)}</strong>
          </button>
        ))}
      </fieldset>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          Markers across {summary.contrasts.length > 2 ? `all ${summary.contrasts.length}` : "both"} contrasts
        </summary>
        <div class="exhibit">{exhibit && <ExhibitBody exhibit={exhibit} />}</div>
      </details>
    </section>
  );
}
