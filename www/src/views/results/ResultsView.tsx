import { activity } from "../../state/activity";
import { isStale, refusal, rerun, results, session, summary } from "../../state/analysis";
import { study } from "../../state/study";
import { Charts } from "./Charts";
import { FeaturePanel } from "./FeaturePanel";
import { Headline } from "./Headline";
import { ResultsTable } from "./ResultsTable";
import { Settings } from "./Settings";

export function ResultsView() {
  if (!session.value || !study.value) return null;
  return (
    <div class="results-view">
      <Settings spec={session.value.spec} study={study.value} />
      <div class={`findings ${isStale.value ? "stale" : ""}`}>
        <Interrupted />
        {refusal.value && (
          <section class="card refusal" role="alert">
            <h2>These settings give no result</h2>
            <p>{refusal.value}</p>
          </section>
        )}
        {results.value && summary.value && (
          <>
            <Headline summary={summary.value} />
            <Charts results={results.value} summary={summary.value} />
            <FeaturePanel results={results.value} summary={summary.value} />
            <ResultsTable results={results.value} summary={summary.value} />
          </>
        )}
      </div>
    </div>
  );
}

function Interrupted() {
  const isUnfinished = isStale.value || (summary.value && summary.value.headline.chance === undefined);
  if (activity.value || !isUnfinished) return null;
  return (
    <section class="card interrupted">
      <p>
        The analysis was stopped.
        {isStale.value && results.value ? " The results below are for the earlier settings." : ""}
      </p>
      <button type="button" class="primary" onClick={rerun}>
        Run it again
      </button>
    </section>
  );
}
