import { type Markers, type Planting, paperTable, type Simulation } from "../../engine/core";
import { analysed, results } from "../../state/analysis";
import { loadExample } from "../../state/drops";
import {
  changeSimulation,
  type Experiment,
  estimatePower,
  experiment,
  longRun,
  outcomes,
  planting,
  simulate,
  simulations,
} from "../../state/simulation";
import { JobExhibit } from "../charts/ExhibitView";
import { NumberField, type Option, Segments, Select, SizesField } from "../parts/controls";
import { SeedField } from "../parts/SeedField";

const EXPERIMENTS: Option<Experiment>[] = [
  ["null", "False positives"],
  ["markers", "Rare markers"],
  ["power", "Your own study"],
];

const ABOUT: Record<Experiment, [string, string]> = {
  null: [
    "How often does each test find what is not there?",
    "Both groups of each feature are drawn from one negative binomial distribution, so every finding is false.",
  ],
  markers: [
    "Which rule finds a few markers among many features?",
    "A few features get a shift in one group. F1 is high when a rule finds them and little else.",
  ],
  power: [
    "Which rule suits your data, and what could a study of this size find?",
    "Your samples are split at random, so they do not differ. Fold changes are then planted, and the reads drawn again.",
  ],
};

export function SimulateView() {
  const kind = experiment.value;
  const [question, method] = ABOUT[kind];
  const outcome = outcomes[kind].value;
  return (
    <div class="simulate">
      <section class="card" aria-label="Experiment">
        <Segments
          label="Experiment"
          value={kind}
          options={EXPERIMENTS}
          onChange={(next) => {
            experiment.value = next;
            longRun.value = undefined;
          }}
        />
        <h2>{question}</h2>
        <p class="hint">{method} The tests are the very ones that the analysis uses.</p>
        {kind === "power" ? (
          <PowerForm />
        ) : (
          <SimulationForm simulation={simulations.value[kind] ?? paperTable(kind === "null" ? 1 : 3)} />
        )}
      </section>
      {(outcome.value || outcome.refusal || outcome.isStopped) && (
        <JobExhibit title="Results" outcome={outcome} />
      )}
    </div>
  );
}

function SimulationForm({ simulation }: { simulation: Simulation }) {
  const { sizes, features, markers, seed } = simulation;
  const change = (some: Partial<Simulation>) => changeSimulation({ ...simulation, ...some });
  const waiting = longRun.value;
  return (
    <>
      <div class="row">
        <span class="hint">From the HLE-CI paper, at full size:</span>
        {(markers ? [2, 3, 4] : [1]).map((table) => (
          <button key={table} type="button" onClick={() => simulate(paperTable(table))}>
            Rerun Table {table}
            {markers && <span class="hint">{100 * (paperTable(table).markers?.shift ?? 0)}% shift</span>}
          </button>
        ))}
      </div>
      <div class="controls">
        <SizesField label="Samples a group" value={sizes} onChange={(sizes) => change({ sizes })} />
        <NumberField
          label="Features"
          value={features}
          min={1}
          step={1}
          max={1e7}
          onChange={(features) => change({ features })}
        />
        {markers && (
          <MarkerFields markers={markers} onChange={(some) => change({ markers: { ...markers, ...some } })} />
        )}
        <SeedField value={seed} onChange={(seed) => change({ seed })} />
        <button type="button" class="primary" onClick={() => simulate(simulation)}>
          Run
        </button>
      </div>
      {waiting && (
        <div class="row long-run" role="alert">
          <strong>This would take about {waiting.time}.</strong>
          <button type="button" onClick={() => simulate(waiting.simulation, true)}>
            Start it anyway
          </button>
        </div>
      )}
    </>
  );
}

function MarkerFields({ markers, onChange }: { markers: Markers; onChange(some: Partial<Markers>): void }) {
  return (
    <>
      <NumberField
        label="Markers"
        value={markers.count}
        min={1}
        max={1e6}
        step={1}
        onChange={(count) => onChange({ count })}
      />
      <NumberField
        label="Shift, percent"
        value={Number((100 * markers.shift).toPrecision(10))}
        min={0}
        max={1000}
        onChange={(percent) => onChange({ shift: percent / 100 })}
      />
      <Select
        label="Added as"
        value={markers.wholeCounts}
        options={[
          [false, "A constant"],
          [true, "Whole counts"],
        ]}
        onChange={(wholeCounts) => onChange({ wholeCounts })}
      />
      <NumberField
        label="Replicates"
        value={markers.runs}
        min={1}
        max={10_000}
        step={1}
        onChange={(runs) => onChange({ runs })}
      />
    </>
  );
}

function PowerForm() {
  if (!results.value || !analysed.value) {
    return (
      <div class="row">
        <p>
          This needs a study with a result. <a href="#analyze">Open yours in Analyze</a>, or
        </p>
        <button type="button" onClick={loadExample}>
          Load the example
        </button>
      </div>
    );
  }
  const { sizes, fold, markers, runs } = planting.value;
  const change = (some: Partial<Planting>) => {
    planting.value = { ...planting.value, ...some };
  };
  return (
    <div class="controls">
      <SizesField
        label="Samples a group"
        placeholder="Automatic"
        value={sizes}
        onChange={(sizes) => change({ sizes })}
      />
      <NumberField
        label="Fold change"
        value={fold}
        min={1}
        max={1000}
        onChange={(fold) => change({ fold })}
      />
      <NumberField
        label="Markers"
        value={markers}
        min={1}
        max={1e6}
        step={1}
        onChange={(markers) => change({ markers })}
      />
      <NumberField
        label="Replicates"
        value={runs}
        min={1}
        max={10_000}
        step={1}
        onChange={(runs) => change({ runs })}
      />
      <button type="button" class="primary" onClick={estimatePower}>
        Run
      </button>
    </div>
  );
}
