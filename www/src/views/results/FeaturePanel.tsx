import type { Chart, Results, Summary } from "../../engine/core";
import { logAxis, selected } from "../../state/view";
import { rankName } from "../parts/words";
import { ChartCanvas } from "./ChartCanvas";
import { LogAxisCheck } from "./Charts";
import { SaveChart } from "./SaveChart";

export function FeaturePanel({ results, summary }: { results: Results; summary: Summary }) {
  const feature = selected.value;
  if (feature === undefined) return null;
  const { shortName, name, rank, lineage, direction, verdict, facts, tests } = results.detail(feature);
  const chart: Chart = { boxes: { features: [feature], log: logAxis.value } };
  return (
    <section class="card feature" aria-label="Selected feature">
      <header>
        <h2>{shortName}</h2>
        <span class={`badge ${direction ?? ""}`}>
          {direction ? `Higher in ${summary.contrast[direction]}` : "Not a marker"}
        </span>
      </header>
      <details>
        <summary>{rankName(rank)}: lineage and full name</summary>
        <p class="hint">{lineage.join(" › ")}</p>
        <p class="hint full-name">{name}</p>
      </details>
      <p class="verdict">{verdict}</p>
      <ChartCanvas results={results} chart={chart} />
      <div class="toolbar">
        {!summary.signed && <LogAxisCheck />}
        <SaveChart results={results} chart={chart} name="feature" width={420} />
      </div>
      <dl class="facts">
        {facts.map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <table class="tests">
        <thead>
          <tr>
            {["Test", "p", "BH", "Holm"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tests.map((test) => (
            <tr key={test.name}>
              <th scope="row">{test.name}</th>
              {test.undefined && (
                <td colSpan={3} class="hint">
                  NA: {test.undefined}
                </td>
              )}
              {test.values.map(([value, isSignificant], index) => (
                <td key={index}>{isSignificant ? <strong>{value}</strong> : value}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
