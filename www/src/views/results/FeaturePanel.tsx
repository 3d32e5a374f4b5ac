import { signal } from "@preact/signals";
import { type Chart, type Contrast, methodFacts, type Results, type Summary } from "../../engine/core";
import { changePreparation, type Session } from "../../state/analysis";
import { logAxis, selected } from "../../state/view";
import { chartOf } from "../charts/drawable";
import { RequestedExhibit } from "../charts/RequestedExhibit";
import { SaveChart } from "../charts/Save";
import { rankName } from "../parts/words";
import { ChartCanvas } from "./ChartCanvas";
import { LogAxisCheck } from "./Charts";

const showsScales = signal(false);

function Scales({ session, contrast, name }: { session: Session; contrast: Contrast; name: string }) {
  const scale = session.spec.preparation.scale === "reference" ? "reference" : "alr";
  return (
    <RequestedExhibit
      title="On each scale"
      session={session}
      request={{ scales: { contrast, feature: name } }}
      isForManuscript={false}
    >
      {methodFacts(session.spec).takesScaledValues && (
        <button type="button" class="link" onClick={() => changePreparation({ scale, denominator: name })}>
          Use this feature as the reference
        </button>
      )}
    </RequestedExhibit>
  );
}

export function FeaturePanel({
  results,
  summary,
  session,
}: {
  results: Results;
  summary: Summary;
  session: Session;
}) {
  const feature = selected.value;
  if (feature === undefined) return null;
  const { shortName, name, rank, lineage, direction, verdict, tipping, facts, tests } =
    results.detail(feature);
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
      <p class="verdict">
        {verdict} {tipping}
      </p>
      <ChartCanvas results={results} chart={chart} />
      <div class="toolbar">
        {summary.hasPositiveValues && <LogAxisCheck />}
        <SaveChart drawable={chartOf(results, chart)} name="feature" widest={110} />
      </div>
      {!summary.isSigned && (
        <details
          open={showsScales.value}
          onToggle={({ currentTarget }) => {
            showsScales.value = currentTarget.open;
          }}
        >
          <summary>Its effect on each scale</summary>
          {showsScales.value && <Scales session={session} contrast={summary.contrast} name={name} />}
        </details>
      )}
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
