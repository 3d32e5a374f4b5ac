import { signal } from "@preact/signals";
import type { Level, Results, Summary } from "../../engine/core";
import { pageWith } from "../../engine/document";
import { withStudy } from "../../engine/jobs";
import { perform } from "../../state/activity";
import { isStale, type Session } from "../../state/analysis";
import { useJob } from "../../state/job";
import { linkTo } from "../../state/link";
import { archive, isUnsaved, markSaved, notes, passphrase } from "../../state/saved";
import { settings } from "../../state/settings";
import { download } from "../parts/download";
import { Icon } from "../parts/Icon";
import { Notes } from "../parts/Notes";
import { ViewField } from "../settings/SettingField";
import { Disclosed } from "./Disclosed";
import { commandOf, manuscript } from "./manuscript";
import { Report } from "./Report";

const LEVELS: [Level, string, string][] = [
  ["coded", "Coded", "A live analysis, with only the columns in use and with codes for IDs and labels."],
  ["everything", "Everything", "A live analysis, with all IDs and all metadata."],
  ["results", "Results only", "Rounded results and their charts, with no data."],
];

const level = signal<Level>("coded");
/** The columns whose real values may leave. That was agreed for these files, and holds for no others. */
const consent = signal<{ inputs?: Session["inputs"]; columns: string[] }>({ columns: [] });

interface Props {
  results: Results;
  summary: Summary;
  session: Session;
}

export function ShareView(props: Props) {
  // A file must hold finished results of the settings that are on show.
  const isReady = !isStale.value && props.summary.isComplete;
  return (
    <>
      <fieldset class="halves share" disabled={!isReady} aria-label="Files to make">
        <Send session={props.session} />
        <div class="stack">
          <Keep />
          <Manuscript {...props} />
        </div>
      </fieldset>
      <Report {...props} />
    </>
  );
}

function Send({ session }: { session: Session }) {
  const { inputs, spec } = session;
  const chosen = level.value;
  const ticked = consent.value.inputs === inputs ? consent.value.columns : [];
  const sharing = { level: chosen, ticked, notes: notes.value };
  const preview = useJob("disclosures", [session, chosen, consent.value, notes.value], (job) =>
    withStudy(inputs, job, (api) => api.disclosures({ ...settings.peek(), spec }, sharing)),
  );
  const needed = preview.value?.columns.filter((column) => column.needs_consent) ?? [];
  const tick = (column: string, isTicked: boolean) => {
    const others = ticked.filter((other) => other !== column);
    consent.value = { inputs, columns: isTicked ? [...others, column] : others };
  };
  const share = () =>
    perform(async (job) => {
      download("shared.html", await pageWith(await archive(chosen, ticked, job)));
      if (chosen === "everything") markSaved();
    }, "saving");
  return (
    <section class="card" aria-label="Share">
      <h2>Send it to a collaborator</h2>
      <p class="hint">
        One HTML file holds hlebox and this analysis. It opens with a double click, with nothing installed and
        no network.
      </p>
      <fieldset aria-label="What to include">
        {LEVELS.map(([own, title, effect]) => (
          <label key={own} class="choice">
            <input
              type="radio"
              name="level"
              checked={own === chosen}
              onChange={() => {
                level.value = own;
              }}
            />
            <strong>{title}</strong>
            <span class="hint">{effect}</span>
          </label>
        ))}
      </fieldset>
      <h3>The file discloses</h3>
      {preview.value && <Disclosed disclosure={preview.value} ticked={ticked} onTick={tick} />}
      {preview.refusal && <Notes notes={[{ warning: true, text: preview.refusal }]} />}
      <Notes
        notes={needed.map(({ name }) => ({
          warning: true,
          text: `The results are computed from the numbers in ${name}. To make this file, tick that column to share them, or leave it out of the analysis.`,
        }))}
      />
      <Passphrase />
      <button
        type="button"
        class="primary"
        disabled={preview.isStale || !preview.value || needed.length > 0}
        onClick={share}
      >
        <Encrypting action="Download the shared page" />
      </button>
    </section>
  );
}

function Passphrase() {
  return (
    <>
      <label class="field">
        Passphrase, to encrypt the shared page and the saved analysis (optional)
        <input
          type="text"
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={passphrase.value}
          onInput={({ currentTarget }) => {
            passphrase.value = currentTarget.value;
          }}
        />
      </label>
      {passphrase.value && (
        <p class="hint">
          Use several random words, and send them by another way than the file. A lost passphrase cannot be
          recovered.
        </p>
      )}
    </>
  );
}

/** The face of a button whose file is encrypted if there is a passphrase. */
function Encrypting({ action }: { action: string }) {
  return (
    <>
      <Icon name={passphrase.value ? "lock" : "download"} /> {action},{" "}
      {passphrase.value ? "encrypted" : "not encrypted"}
    </>
  );
}

function Keep() {
  const save = () =>
    perform(async (job) => {
      const name = passphrase.value ? "analysis.hlebox.age" : "analysis.hlebox";
      download(name, await archive("everything", [], job));
      markSaved();
    }, "saving");
  return (
    <section class="card" aria-label="Save">
      <h2>Keep it</h2>
      <label class="field">
        Notes
        <textarea
          rows={3}
          spellcheck={false}
          value={notes.value}
          onInput={({ currentTarget }) => {
            notes.value = currentTarget.value;
          }}
        />
      </label>
      <div class="row">
        <button type="button" onClick={save}>
          <Encrypting action="Save the analysis" />
        </button>
        <span class="hint">
          {isUnsaved.value
            ? "All data, settings and notes. Drop the file on hlebox to go on."
            : "No unsaved changes."}
        </span>
      </div>
    </section>
  );
}

function Manuscript({ results, summary, session }: Props) {
  const save = () =>
    perform(
      async (job) => download("manuscript.zip", await manuscript(results, summary, session, job)),
      "saving",
    );
  return (
    <section class="card" aria-label="Manuscript">
      <h2>Take it to a manuscript</h2>
      <p class="hint">
        Charts as SVG, PDF and 300 dpi PNG, tables as TSV and XLSX, captions, methods and the command. What
        you have opened under Overview and Compare goes in too. Its tables and command hold real IDs.
      </p>
      <div class="controls">
        <ViewField name="width" label="Width of charts, mm" />
        <button type="button" onClick={save}>
          <Icon name="download" /> Download all as a zip, not encrypted
        </button>
        <button type="button" onClick={() => print()}>
          Print the report
        </button>
      </div>
      <Copyable label="The same analysis on the command line" text={commandOf(session)} />
      <Copyable
        label={
          location.protocol === "file:"
            ? "Settings only, to add to the end of any hlebox address"
            : "A link with the settings only"
        }
        text={linkTo({ ...settings.value, spec: session.spec })}
      />
    </section>
  );
}

function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <label class="field copyable">
      {label}
      <textarea readOnly rows={3} value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
    </label>
  );
}
