import { signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { Chart, Exhibit, Metric, Rank, Results, StudySummary } from "../../engine/core";
import { conduct } from "../../engine/experiments";
import { withStudy } from "../../engine/jobs";
import { changeRecipe, type Session } from "../../state/analysis";
import { useJob } from "../../state/job";
import { activeQuery } from "../../state/view";
import { Canvas } from "../charts/Canvas";
import { chartOf } from "../charts/drawable";
import { JobExhibit } from "../charts/ExhibitView";
import { SaveChart } from "../charts/Save";
import { type Option, plainOptions, Select } from "../parts/controls";
import { rankName } from "../parts/words";
import { Excluded } from "./Excluded";

const METRICS: Option<Metric>[] = [
  ["braycurtis", "Bray-Curtis"],
  ["jaccard", "Jaccard"],
  ["aitchison", "Aitchison"],
  ["unweighted_unifrac", "Unweighted UniFrac"],
  ["weighted_unifrac", "Weighted UniFrac"],
];
const HEAT_ROWS = 40;

const chosen = signal<{ metric?: Metric; colour?: string; rank?: Rank }>({});
const choose = (some: typeof chosen.value) => {
  chosen.value = { ...chosen.value, ...some };
};

interface Props {
  session: Session;
  study: StudySummary;
}

export function OverviewView({ results, ...props }: Props & { results?: Results }) {
  const { inputs, spec } = props.session;
  const alpha = useJob("alpha", [props.session], (job) => {
    job.report("Measuring diversity");
    return withStudy(inputs, job, (api) => api.alpha(spec));
  });
  if (alpha.refusal) return <JobExhibit isForManuscript title="Diversity" outcome={alpha} />;
  return (
    <>
      <JobExhibit isForManuscript title="Alpha diversity" outcome={alpha} />
      <Distances {...props} />
      <div class="halves">
        <Composition {...props} />
        <Separability {...props} />
      </div>
      {results && <Heat results={results} />}
    </>
  );
}

function Distances({ session, study }: Props) {
  const { inputs, spec } = session;
  const metrics = METRICS.filter(([metric]) => study.has_tree || !metric.endsWith("unifrac"));
  const columns = study.columns.filter(({ distinct }) => distinct > 1).map(({ name }) => name);
  const metric = metrics.find(([own]) => own === chosen.value.metric)?.[0] ?? "braycurtis";
  const colour = columns.find((name) => name === chosen.value.colour) ?? spec.recipe.group;
  // Another colouring needs no new distances.
  const known = useMemo((): Uint8Array[] => [], [session, metric]);
  const outcome = useJob<Exhibit>("beta", [known, colour], async (job, show) => {
    job.report("Measuring distances");
    return conduct(
      await withStudy(inputs, job, (api) => api.beta(spec, metric, colour)),
      "Measuring distances",
      job,
      show,
      { known },
    );
  });
  const leaveOut = (sample: string) => (
    <button
      type="button"
      onClick={() => changeRecipe({ excluded: [...new Set([...spec.recipe.excluded, sample])] })}
    >
      Leave {sample} out of the analysis
    </button>
  );
  return (
    <JobExhibit isForManuscript title="Beta diversity" outcome={outcome} actions={leaveOut}>
      <div class="toolbar options">
        <Select
          label="Distance"
          layout="inline"
          value={metric}
          options={metrics}
          onChange={(metric) => choose({ metric })}
        />
        <Select
          label="Colour by"
          layout="inline"
          value={colour}
          options={plainOptions(columns)}
          onChange={(colour) => choose({ colour })}
        />
        <span class="hint">Select a point to see its sample, or to leave it out.</span>
      </div>
      <Excluded excluded={spec.recipe.excluded} study={study} />
    </JobExhibit>
  );
}

function Composition({ session, study: { ranks } }: Props) {
  const rank =
    [chosen.value.rank, session.spec.recipe.rank, "phylum" as const].find(
      (own) => own && ranks.includes(own),
    ) ?? (ranks[0] as Rank);
  const outcome = useJob("composition", [session, rank], (job) =>
    withStudy(session.inputs, job, (api) => api.composition(session.spec, rank)),
  );
  return (
    <JobExhibit isForManuscript title="Composition" outcome={outcome}>
      {ranks.length > 1 && (
        <Select
          label="Bars by"
          layout="inline"
          value={rank}
          options={ranks.map((own) => [own, rankName(own)] as const)}
          onChange={(rank) => choose({ rank })}
        />
      )}
    </JobExhibit>
  );
}

function Separability({ session }: Props) {
  const outcome = useJob<Exhibit>("separability", [session], async (job, show) => {
    const packed = await withStudy(session.inputs, job, (api) => api.separability(session.spec));
    return conduct(packed, "Fitting the classifier", job, show);
  });
  return <JobExhibit isForManuscript title="Can the groups be told apart?" outcome={outcome} />;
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
