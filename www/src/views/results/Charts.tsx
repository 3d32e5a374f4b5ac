import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  type Chart,
  type Results,
  type Summary,
  type Test,
  tests,
  type VolcanoForm,
} from "../../engine/core";
import { activeQuery, adjustment, logAxis } from "../../state/view";
import { Check, type Option, Segments, Select } from "../parts/controls";
import { grouped } from "../parts/words";
import { ChartCanvas, type Zoom } from "./ChartCanvas";
import { SaveChart } from "./SaveChart";

type View = "volcano" | "forest" | "boxes";

const VIEWS: Option<View>[] = [
  ["volcano", "Volcano"],
  ["forest", "Forest"],
  ["boxes", "HLE-boxes"],
];
const PAGE_SIZES = { forest: 24, boxes: 12 };
const USUAL_TESTS: Record<VolcanoForm, Test> = { effect: "hle", delta: "mwu", prevalence: "presence" };

const view = signal<View>("volcano");
const axes = signal<{ form: VolcanoForm; test: Test }>({ form: "effect", test: "hle" });

interface Props {
  results: Results;
  summary: Summary;
}

export function Charts(props: Props) {
  return (
    <section class="card charts" aria-label="Charts">
      {view.value === "volcano" ? (
        <Volcano {...props} />
      ) : (
        <Markers key={view.value} {...props} kind={view.value} />
      )}
    </section>
  );
}

function Toolbar({
  results,
  chart,
  children,
}: {
  results: Results;
  chart?: Chart;
  children?: ComponentChildren;
}) {
  return (
    <>
      <div class="toolbar">
        <Segments
          label="Chart"
          value={view.value}
          options={VIEWS}
          onChange={(next) => {
            view.value = next;
          }}
        />
        {chart && <SaveChart results={results} chart={chart} name={view.value} width={900} />}
      </div>
      <div class="toolbar options">{children}</div>
    </>
  );
}

function Volcano({ results, summary }: Props) {
  const { form, test } =
    summary.signed && axes.value.form === "prevalence"
      ? ({ form: "effect", test: "hle" } as const)
      : axes.value;
  const [zoomed, setZoomed] = useState<{ zoom?: Zoom; of: unknown[] }>();
  // A zoom belongs to the axes that it was made on.
  const context = [results, form, test, adjustment.value];
  const zoom = zoomed?.of.every((part, index) => part === context[index]) ? zoomed.zoom : undefined;
  const chart: Chart = { volcano: { form, test, adjustment: adjustment.value, zoom } };
  const forms: Option<VolcanoForm>[] = [
    ["effect", summary.signed ? "Shift" : "Fold change"],
    ["delta", "Cliff's δ"],
    ...(summary.signed ? [] : [["prevalence", "Prevalence"] as const]),
  ];
  return (
    <>
      <Toolbar results={results} chart={chart}>
        <Select
          label="Effect"
          layout="inline"
          value={form}
          options={forms}
          onChange={(form) => {
            axes.value = { form, test: USUAL_TESTS[form] };
          }}
        />
        <Select
          label="Test"
          layout="inline"
          value={test}
          options={tests().map(({ test, name }) => [test, name])}
          onChange={(test) => {
            axes.value = { form, test };
          }}
        />
        {zoom ? (
          <button type="button" class="end" onClick={() => setZoomed(undefined)}>
            Reset zoom
          </button>
        ) : (
          <span class="hint end">Drag to zoom</span>
        )}
      </Toolbar>
      <ChartCanvas results={results} chart={chart} onZoom={(zoom) => setZoomed({ zoom, of: context })} />
    </>
  );
}

/** The markers that the table lists, in its order, a page at a time. */
function Markers({ results, kind }: Props & { kind: "forest" | "boxes" }) {
  const [wanted, setPage] = useState(0);
  const { show } = activeQuery.value;
  const markers = results.select({ ...activeQuery.value, show: show === "all" ? "markers" : show });
  const size = PAGE_SIZES[kind];
  const page = wanted * size < markers.length ? wanted : 0;
  const features = [...markers.subarray(page * size, (page + 1) * size)];
  if (features.length === 0) {
    return (
      <>
        <Toolbar results={results} />
        <p class="empty">No marker to draw. This chart follows the table's search and filter.</p>
      </>
    );
  }
  const chart: Chart =
    kind === "forest" ? { forest: { features } } : { boxes: { features, log: logAxis.value } };
  return (
    <>
      <Toolbar results={results} chart={chart}>
        <span class="hint">
          {show === "all" ? "Markers" : "Features"} {grouped(page * size + 1)} to{" "}
          {grouped(page * size + features.length)} of {grouped(markers.length)}, as the table ranks them
        </span>
        {kind === "boxes" && <LogAxisCheck />}
        <div class="row end">
          <button type="button" disabled={page === 0} onClick={() => setPage(page - 1)}>
            Previous
          </button>
          <button
            type="button"
            disabled={(page + 1) * size >= markers.length}
            onClick={() => setPage(page + 1)}
          >
            Next
          </button>
        </div>
      </Toolbar>
      <ChartCanvas results={results} chart={chart} />
    </>
  );
}

export function LogAxisCheck() {
  return (
    <Check
      label="Log axis"
      checked={logAxis.value}
      onChange={(log) => {
        logAxis.value = log;
      }}
    />
  );
}
