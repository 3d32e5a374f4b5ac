import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  type Design,
  defaultSettings,
  methodFacts,
  type Results,
  type Spec,
  type Summary,
} from "../../engine/core";
import { activity } from "../../state/activity";
import {
  analysed,
  changeDesign,
  changeSetting,
  isStale,
  question,
  refusal,
  rerun,
  results,
  type Session,
  session,
  summary,
} from "../../state/analysis";
import { overrule, study } from "../../state/study";
import { tab } from "../../state/view";
import { DecimalMarkButtons } from "../parts/DecimalMarkButtons";
import { Settings } from "../settings/Settings";
import { Provenance } from "../share/Opened";
import { ShareView } from "../share/ShareView";
import { BeforeAndAfter, Efficiencies } from "./CalibrationView";
import { Charts } from "./Charts";
import { CompareView } from "./CompareView";
import { Contrasts } from "./Contrasts";
import { FeaturePanel } from "./FeaturePanel";
import { Headline } from "./Headline";
import { OverviewView } from "./OverviewView";
import { Question } from "./Question";
import { ResultsTable } from "./ResultsTable";

const isPaired = ({ units }: Design) => typeof units === "object" && "pairs" in units;

export function ResultsView() {
  if (!session.value || !study.value) return null;
  const isGrouped = session.value.spec.design.group !== undefined;
  return (
    <div class={`results-view ${isGrouped ? "" : "alone"}`}>
      {isGrouped && <Settings spec={session.value.spec} study={study.value} />}
      <div class={`findings ${isGrouped && isStale.value ? "stale" : ""}`}>
        {isGrouped && <Interrupted />}
        {tab.value === "results" && <Provenance />}
        {tab.value === "calibration" && <Efficiencies session={session.value} />}
        {question.value && <Question key={question.value.finding} question={question.value} />}
        {refusal.value && (
          <section class="card refusal" role="alert">
            <h2>These settings give no result</h2>
            <p>{refusal.value}</p>
            {study.value.columns.some((column) => column.decimal_question === refusal.value) && (
              <DecimalMarkButtons onChoose={(decimalMark) => overrule({ decimalMark })} />
            )}
            <WaysOut spec={session.value.spec} />
          </section>
        )}
        {tab.value === "overview" && analysed.value && !question.value && (
          <OverviewView session={analysed.value} study={study.value} results={results.value} />
        )}
        {results.value && summary.value && analysed.value && (
          <Findings results={results.value} summary={summary.value} session={analysed.value} />
        )}
      </div>
    </div>
  );
}

/** The changes of settings that may turn a refusal into a result. */
function WaysOut({ spec }: { spec: Spec }) {
  const usual = defaultSettings().spec;
  return (
    <>
      {!methodFacts(spec).takesPairs && isPaired(spec.design) && (
        <button type="button" class="link" onClick={() => changeDesign({ units: "samples" })}>
          Ignore the pairs, and compare the samples as independent
        </button>
      )}
      {spec.method !== usual.method && (
        <button type="button" class="link" onClick={() => changeSetting("method", [usual.method])}>
          Go back to the {methodFacts(usual).name}
        </button>
      )}
    </>
  );
}

function Findings({ session, ...shown }: { results: Results; summary: Summary; session: Session }) {
  return (
    <>
      {shown.summary.contrasts.length > 1 && <Contrasts {...shown} />}
      {tab.value === "calibration" && <BeforeAndAfter session={session} contrast={shown.summary.contrast} />}
      {tab.value === "share" && <ShareView {...shown} session={session} />}
      {tab.value === "compare" && (
        <CompareView results={shown.results} session={session} contrast={shown.summary.contrast} />
      )}
      {tab.value === "results" && (
        <>
          <Headline summary={shown.summary} spec={session.spec} />
          <Charts {...shown} />
          <AfterPaint>
            <FeaturePanel {...shown} session={session} />
            <ResultsTable {...shown} />
          </AfterPaint>
        </>
      )}
    </>
  );
}

/** What lies below the chart is first drawn a frame later, so that neither task is long. */
function AfterPaint({ children }: { children: ComponentChildren }) {
  const [isPainted, setPainted] = useState(false);
  useEffect(() => setPainted(true), []);
  return isPainted ? children : null;
}

function Interrupted() {
  const isUnfinished = isStale.value || (summary.value && !summary.value.isComplete);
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
