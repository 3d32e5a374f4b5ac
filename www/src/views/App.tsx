import { useRef } from "preact/hooks";
import { licences, pageWith } from "../engine/document";
import { LearnView } from "../lessons/LearnView";
import { isReady } from "../state/activity";
import { addFiles, dropQuestion } from "../state/drops";
import { section } from "../state/route";
import { AnalyzeView } from "./AnalyzeView";
import { DropDialog } from "./data/DropDialog";
import { useFileIntake } from "./intake";
import { Masthead } from "./Masthead";
import { download } from "./parts/download";
import { Problems, Progress } from "./Status";
import { SimulateView } from "./simulate/SimulateView";

export function App() {
  const picker = useRef<HTMLInputElement>(null);
  const isDragging = useFileIntake();
  return (
    <>
      <Masthead />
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
        {section.value === "analyze" && <AnalyzeView browse={() => picker.current?.click()} />}
        {section.value === "simulate" && isReady.value && <SimulateView />}
        {section.value === "learn" && isReady.value && <LearnView />}
        {dropQuestion.value && <DropDialog question={dropQuestion.value} />}
        <Progress />
        {isDragging && <div class="drop-veil">Drop to add the files</div>}
      </main>
      <footer>
        <button type="button" class="link" onClick={async () => download("app.html", await pageWith())}>
          Download this app
        </button>
        <button type="button" class="link" onClick={() => download("licences.txt", licences())}>
          Licences
        </button>
      </footer>
    </>
  );
}
