import { useRef } from "preact/hooks";
import { session } from "../state/analysis";
import { addFiles, isExample, overview, startOver, study } from "../state/study";
import { isDark, type Tab, tab } from "../state/view";
import { WhatWasRead } from "./data/WhatWasRead";
import { useFileIntake } from "./intake";
import { type Option, Segments } from "./parts/controls";
import { Icon, Logo } from "./parts/Icon";
import { ResultsView } from "./results/ResultsView";
import { Start } from "./Start";
import { Problems, Progress } from "./Status";

export function App() {
  const picker = useRef<HTMLInputElement>(null);
  const browse = () => picker.current?.click();
  const isDragging = useFileIntake();
  const hasResults = session.value?.spec.recipe.group !== undefined;
  const tabs: Option<Tab>[] = [["data", "What was read"]];
  if (hasResults) tabs.push(["results", "Results"], ["compare", "Compare"]);
  if (study.value?.has_bias) tabs.push(["calibration", "Calibration"]);
  const shown = tabs.some(([own]) => own === tab.value) ? tab.value : "data";
  return (
    <>
      <header class="masthead">
        <h1>
          <Logo /> hlebox
        </h1>
        {overview.value && (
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
        )}
        {isExample.value && <span class="badge">Simulated example</span>}
        <div class="actions">
          {overview.value && (
            <>
              <button type="button" onClick={browse}>
                <Icon name="add" /> Add files
              </button>
              <button type="button" onClick={startOver}>
                Start over
              </button>
            </>
          )}
          <button
            type="button"
            class="quiet"
            aria-label="Dark theme"
            title="Light or dark theme"
            aria-pressed={isDark.value}
            onClick={() => {
              isDark.value = !isDark.value;
            }}
          >
            <Icon name="theme" />
          </button>
        </div>
      </header>
      <main>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            addFiles([...(currentTarget.files ?? [])]);
            // Choosing the same file again, after editing it, must count as a change.
            currentTarget.value = "";
          }}
        />
        <Problems />
        {!overview.value ? (
          <Start browse={browse} />
        ) : shown !== "data" ? (
          <ResultsView />
        ) : (
          <WhatWasRead browse={browse} />
        )}
        <Progress />
        {isDragging && <div class="drop-veil">Drop to add the files</div>}
      </main>
    </>
  );
}
