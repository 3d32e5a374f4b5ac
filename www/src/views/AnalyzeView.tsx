import { session } from "../state/analysis";
import { locked, opened } from "../state/saved";
import { isExample, overview, startOver, study } from "../state/study";
import { type Tab, tab } from "../state/view";
import { WhatWasRead } from "./data/WhatWasRead";
import { type Option, Segments } from "./parts/controls";
import { Icon } from "./parts/Icon";
import { ResultsView } from "./results/ResultsView";
import { Start } from "./Start";
import { ResultsOnly, Unlock } from "./share/Opened";

export function AnalyzeView({ browse }: { browse(): void }) {
  if (locked.value) return <Unlock file={locked.value} />;
  if (opened.value?.exhibit) return <ResultsOnly />;
  if (!overview.value) return <Start browse={browse} />;
  const tabs: Option<Tab>[] = [["data", "What was read"]];
  if (session.value?.spec.design.group !== undefined)
    tabs.push(["overview", "Overview"], ["results", "Results"], ["compare", "Compare"]);
  if (study.value?.has_bias) tabs.push(["calibration", "Calibration"]);
  if (session.value?.spec.design.group !== undefined) tabs.push(["share", "Save and share"]);
  const shown = tabs.some(([own]) => own === tab.value) ? tab.value : "data";
  return (
    <>
      <div class="toolbar steps">
        <nav aria-label="Analysis">
          <Segments
            label="View"
            value={shown}
            options={tabs}
            onChange={(next) => {
              tab.value = next;
            }}
          />
        </nav>
        {isExample.value && <span class="badge">Simulated example</span>}
        <div class="row end">
          <button type="button" onClick={browse}>
            <Icon name="add" /> Add files
          </button>
          <button type="button" onClick={startOver}>
            Start over
          </button>
        </div>
      </div>
      {shown === "data" ? <WhatWasRead browse={browse} /> : <ResultsView />}
    </>
  );
}
