import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { type Chart, type Results, type Summary, viewControl } from "../../engine/core";
import { changeSetting } from "../../state/analysis";
import { changeViews, settings, viewSetting } from "../../state/settings";
import { activeQuery, adjustment, biasFactor, changeQuery, logAxis } from "../../state/view";
import type { Zoom } from "../charts/Canvas";
import { chartOf } from "../charts/drawable";
import { SaveChart } from "../charts/Save";
import { Check, Segments, Select, Slider } from "../parts/controls";
import { grouped } from "../parts/words";
import { alternativesOf } from "../settings/SettingField";
import { ChartCanvas } from "./ChartCanvas";

const PAGE_SIZES = { forest: 24, boxes: 12 };

const chartKind = viewSetting("chart");
const volcanoForm = viewSetting("volcanoForm");
const volcanoTest = viewSetting("volcanoTest");

interface Props {
  results: Results;
  summary: Summary;
}

export function Charts(props: Props) {
  return (
    <section class="card charts" aria-label="Charts">
      {chartKind.value === "volcano" ? (
        <Volcano {...props} />
      ) : chartKind.value === "tipping" ? (
        <Tipping {...props} />
      ) : (
        <Markers key={chartKind.value} {...props} kind={chartKind.value} />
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
          value={chartKind.value as string}
          options={alternativesOf(viewControl(settings.peek(), "chart"))}
          onChange={(next) => changeSetting("chart", [next])}
        />
        {chart && <SaveChart drawable={chartOf(results, chart)} name={chartKind.value} />}
      </div>
      <div class="toolbar options">{children}</div>
    </>
  );
}

function Volcano({ results, summary }: Props) {
  const volcano = results.fitVolcano({
    form: volcanoForm.value,
    test: volcanoTest.value,
    adjustment: adjustment.value,
    zoom: undefined,
  });
  const { form, test } = volcano;
  const [zoomed, setZoomed] = useState<{ zoom?: Zoom; of: unknown[] }>();
  // A zoom belongs to the axes that it was made on.
  const context = [results, form, test, adjustment.value];
  const zoom = zoomed?.of.every((part, index) => part === context[index]) ? zoomed.zoom : undefined;
  const chart: Chart = { volcano: { ...volcano, zoom } };
  return (
    <>
      <Toolbar results={results} chart={chart}>
        {summary.volcanoForms.length > 1 && (
          <Select
            label="Effect"
            layout="inline"
            value={form}
            options={summary.volcanoForms}
            onChange={(next) => changeViews({ volcanoForm: next, volcanoTest: undefined })}
          />
        )}
        {summary.tests.length > 1 && (
          <Select
            label="Test"
            layout="inline"
            value={test}
            options={summary.tests}
            onChange={(next) => changeViews({ volcanoTest: next })}
          />
        )}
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

function Tipping({ results, summary }: Props) {
  if (!summary.hasTippingPoints) {
    return (
      <>
        <Toolbar results={results} />
        <p class="empty">
          Tipping points ask what total load could do to a share, so only a method that compares shares or
          plain amounts directly has them.
        </p>
      </>
    );
  }
  const factor = biasFactor.value;
  const chart: Chart = { tipping: { factor } };
  const { show } = activeQuery.value;
  const isListing = typeof show === "object" && "survives" in show;
  const move = (log: number) => {
    changeViews({ biasFactor: Number((10 ** log).toPrecision(3)) });
    if (isListing) changeQuery({ show: { survives: biasFactor.value } });
  };
  return (
    <>
      <Toolbar results={results} chart={chart}>
        <Slider
          label="Plausible difference, either way"
          text={`${factor}×`}
          value={Math.log10(factor)}
          min={0}
          max={1}
          step={0.01}
          onChange={move}
        />
        <Check
          label="List only the survivors"
          checked={isListing}
          onChange={(only) => changeQuery({ show: only ? { survives: factor } : "all" })}
        />
      </Toolbar>
      <ChartCanvas results={results} chart={chart} />
      <p class="hint">
        Reads show shares, not amounts. If one group has fewer microbes in all, or ones that are measured less
        efficiently, every share in it looks too high by that factor.{" "}
        <a href="#learn/bias">See how, in a lesson.</a>
      </p>
    </>
  );
}

/** The markers that the table lists, in its order, a page at a time. A small study without any shows its leads. */
function Markers({ results, summary, kind }: Props & { kind: "forest" | "boxes" }) {
  const [wanted, setPage] = useState(0);
  const { show } = activeQuery.value;
  const markers = results.select({ ...activeQuery.value, show: show === "all" ? "markersOrLeads" : show });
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
  const noun = show !== "all" ? "Features" : summary.headline.markers > 0 ? "Markers" : "Leads";
  const chart: Chart =
    kind === "forest" ? { forest: { features } } : { boxes: { features, log: logAxis.value } };
  return (
    <>
      <Toolbar results={results} chart={chart}>
        <span class="hint">
          {noun} {grouped(page * size + 1)} to {grouped(page * size + features.length)} of{" "}
          {grouped(markers.length)}, as the table ranks them
        </span>
        {kind === "boxes" && summary.hasPositiveValues && <LogAxisCheck />}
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
    <Check label="Log axis" checked={logAxis.value} onChange={(isOn) => changeViews({ logAxis: isOn })} />
  );
}
