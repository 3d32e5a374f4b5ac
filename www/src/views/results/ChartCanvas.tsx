import type { Chart, Results } from "../../engine/core";
import { adjustment, select, selected } from "../../state/view";
import { Canvas, type Zoom } from "../charts/Canvas";
import { chartOf } from "../charts/drawable";

interface Props {
  results: Results;
  chart: Chart;
  onZoom?(zoom: Zoom | undefined): void;
}

/** A chart of the features, linked to the table and the feature view. */
export function ChartCanvas({ results, chart, onZoom }: Props) {
  return (
    <Canvas
      drawable={chartOf(results, chart)}
      selected={selected.value}
      describe={(feature) => <FeatureTip results={results} feature={feature} />}
      onPick={select}
      onZoom={onZoom}
    />
  );
}

function FeatureTip({ results, feature }: { results: Results; feature: number }) {
  const [row] = results.rows(Uint32Array.of(feature), adjustment.value);
  const facts = results
    .headings(adjustment.value)
    .map((heading, index) => ({ ...heading, cell: row?.cells[index] }));
  return (
    <>
      <strong>{row?.shortName}</strong>
      <dl>
        {facts
          .filter(({ optional, cell }) => !optional && cell)
          .map(({ id, label, cell }) => (
            <div key={id}>
              <dt>{label}</dt>
              <dd>{cell}</dd>
            </div>
          ))}
      </dl>
    </>
  );
}
