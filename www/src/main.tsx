import { render } from "preact";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/shell.css";
import "./styles/data.css";
import "./styles/results.css";
import "./styles/table.css";
import "./styles/exhibit.css";
import "./styles/learn.css";
import { App } from "./views/App";

render(<App />, document.getElementById("app") as HTMLElement);
