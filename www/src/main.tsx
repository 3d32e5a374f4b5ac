import { render } from "preact";
import { compiled } from "./engine/core";
import { warmUp } from "./views/charts/files";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/data.css";
import "./styles/results.css";
import "./styles/table.css";
import "./styles/exhibit.css";
import "./styles/learn.css";
import "./styles/share.css";
import { crashOf } from "./engine/crash";
import { carriedAnalysis } from "./engine/document";
import { problems } from "./state/activity";
import { addFiles, rehearse } from "./state/drops";
import { isUnsaved } from "./state/saved";
import { isExample } from "./state/study";
import { App } from "./views/App";

render(<App />, document.getElementById("app") as HTMLElement);

const carried = carriedAnalysis();
if (carried) addFiles([carried]);

addEventListener("beforeunload", (event) => {
  if (isUnsaved.value && !isExample.value) event.preventDefault();
});

// The core also runs outside any job, to draw a chart or fill a table, and may trap there.
function reportTrap(error: unknown): void {
  if (error instanceof WebAssembly.RuntimeError) problems.value = [crashOf(error).message];
}
addEventListener("error", ({ error }) => reportTrap(error));
addEventListener("unhandledrejection", ({ reason }) => reportTrap(reason));

// The first chart costs the browser its fonts and the core its drawing code, so one is drawn before it is needed.
void compiled.then(
  () =>
    setTimeout(() => {
      warmUp();
      rehearse();
    }),
  () => undefined,
);
