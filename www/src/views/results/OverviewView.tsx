import { useMemo } from "preact/hooks";
import {
  type Chart,
  defaultSettings,
  metrics,
  type Rank,
  type Results,
  type StudySummary,
} from "../../engine/core";
import { changeDesign, type Session } from "../../state/analysis";
import { changeViews, viewSetting } from "../../state/settings";
import { activeQuery } from "../../state/view";
import { Canvas } from "../charts/Canvas";
import { chartOf } from "../charts/drawable";
import { JobExhibit } from "../charts/ExhibitView";
import { RequestedExhibit, useRequest } from "../charts/RequestedExhibit";
import { SaveChart } from "../charts/Save";
import { plainOptions, Select } from "../parts/controls";
import { rankName } from "../parts/words";
import { Excluded } from "./Excluded";

const HEAT_ROWS = 40;

const chosenMetric = viewSetting("metric");
const chosenColour = viewSetting("colour");
const chosenRank = viewSetting("compositionRank");

interface Props {
  session: Session;
  study: StudySummary;
}

export function OverviewView({ results, ...props }: Props & { results?: Results }) {
  const alpha = useRequest("Alpha diversity", props.session, "alpha");
  // Whatever refuses alpha diversity refuses the other parts too, and need be said only once.
  if (alpha.refusal) return <JobExhibit title="Diversity" outcome={alpha} />;
  return (
    <>
      <JobExhibit isForManuscript title="Alpha diversity" outcome={alpha} />
      <Distances {...props} />
      <div class="halves">
        <Composition {...props} />
        <RequestedExhibit
          title="Can the groups be told apart?"
          session={props.session}
          request="separability"
        />
      </div>
      {results && <Heat results={results} />}
    </>
  );
}

function Distances({ session, study }: Props) {
  const { excluded, group } = session.spec.design;
  const allowed = metrics(study.has_tree);
  const isAllowed = allowed.some(([own]) => own === chosenMetric.value);
  const metric = isAllowed ? chosenMetric.value : defaultSettings().views.metric;
  const columns = study.columns.filter(({ distinct }) => distinct > 1).map(({ name }) => name);
  const colour = columns.find((name) => name === chosenColour.value) ?? group;
  // Another colouring needs no new distances.
  const known = useMemo((): Uint8Array[] => [], [session, metric]);
  const leaveOut = (sample: string) => (
    <button type="button" onClick={() => changeDesign({ excluded: [...new Set([...excluded, sample])] })}>
      Leave {sample} out of the analysis
    </button>
  );
  return (
    <RequestedExhibit
      title="Beta diversity"
      session={session}
      request={{ beta: { metrics: [metric], colour } }}
      options={{ known }}
      actions={leaveOut}
    >
      <div class="toolbar options">
        <Select
          label="Distance"
          layout="inline"
          value={metric}
          options={allowed}
          onChange={(metric) => changeViews({ metric })}
        />
        <Select
          label="Colour by"
          layout="inline"
          value={colour}
          options={plainOptions(columns)}
          onChange={(colour) => changeViews({ colour })}
        />
        <span class="hint">Select a point to see its sample, or to leave it out.</span>
      </div>
      <Excluded excluded={excluded} study={study} />
    </RequestedExhibit>
  );
}

function Composition({ session, study: { ranks } }: Props) {
  const rank = ranks.find((own) => own === chosenRank.value);
  return (
    <RequestedExhibit title="Composition" session={session} request={{ composition: { rank } }}>
      {ranks.length > 1 && (
        <Select<Rank | undefined>
          label="Bars by"
          layout="inline"
          value={rank}
          options={[[undefined, "Automatic"], ...ranks.map((own) => [own, rankName(own)] as const)]}
          onChange={(compositionRank) => changeViews({ compositionRank })}
        />
      )}
    </RequestedExhibit>
  );
}

function Heat({ results }: { results: Results }) {
  const features = [
    ...results.select({ ...activeQuery.value, search: "", show: "markers" }).subarray(0, HEAT_ROWS),
  ];
  if (features.length === 0) return null;
  const chart: Chart = { heat: { features } };
  const drawable = chartOf(results, chart);
  return (
    <section class="card" aria-label="Heat map">
      <div class="toolbar">
        <h2 class="kicker">The table's first {features.length} markers, sample by sample</h2>
        <SaveChart drawable={drawable} name="heat-map" />
      </div>
      <Canvas drawable={drawable} />
    </section>
  );
}
