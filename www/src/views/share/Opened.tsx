// What is shown of a file that was saved or shared.

import { useState } from "preact/hooks";
import { type Manifest, savedTsv } from "../../engine/core";
import { analysed } from "../../state/analysis";
import { unlock } from "../../state/drops";
import { check, locked, opened } from "../../state/saved";
import { startOver } from "../../state/study";
import { ExhibitBody } from "../charts/ExhibitView";
import { download } from "../parts/download";
import { Icon } from "../parts/Icon";
import { Notes } from "../parts/Notes";
import { counted } from "../parts/words";

export function Unlock({ file }: { file: File }) {
  const [passphrase, setPassphrase] = useState("");
  const submit = (event: Event) => {
    event.preventDefault();
    unlock(file, passphrase);
  };
  return (
    <form class="card unlock" onSubmit={submit}>
      <h2>
        <Icon name="lock" /> This analysis is encrypted
      </h2>
      <label class="field">
        Passphrase
        <input
          type="password"
          autocomplete="off"
          required
          value={passphrase}
          onInput={({ currentTarget }) => setPassphrase(currentTarget.value)}
        />
      </label>
      <div class="row">
        <button type="submit" class="primary">
          Open it
        </button>
        <button
          type="button"
          onClick={() => {
            locked.value = undefined;
          }}
        >
          Not now
        </button>
      </div>
    </form>
  );
}

/** Where the analysis came from, and whether it still gives what was saved. */
export function Provenance() {
  const saved = opened.value;
  if (!saved || !check.value || check.value.of !== analysed.value) return null;
  const { verdict } = check.value;
  const { product, notes, level } = saved.manifest;
  const origin = `Saved by ${product}${level === "coded" ? ", with codes in place of IDs" : ""}.`;
  return (
    <section
      class={`card provenance ${verdict.warning ? "refusal" : ""}`}
      aria-label="Saved analysis"
      role={verdict.warning ? "alert" : undefined}
    >
      <Notes notes={[{ ...verdict, text: `${origin} ${verdict.text}` }]} />
      {verdict.warning && (
        <button
          type="button"
          class="link"
          onClick={() => download("saved-results.tsv", savedTsv(saved.results))}
        >
          Below are the recomputed results. Download the saved ones
        </button>
      )}
      {notes && <p class="written">{notes}</p>}
    </section>
  );
}

export function ResultsOnly() {
  const { exhibit, manifest } = opened.value ?? {};
  if (!exhibit || !manifest) return null;
  return (
    <section class="card exhibit" aria-label="Shared results">
      <div class="toolbar">
        <h2 class="kicker">Results only, rounded, saved by {manifest.product}</h2>
        <button type="button" class="end" onClick={startOver}>
          Start over
        </button>
      </div>
      {manifest.notes && <p class="written">{manifest.notes}</p>}
      <ExhibitBody exhibit={exhibit} />
    </section>
  );
}

export function Origins({ manifest: { product, inputs } }: { manifest: Manifest }) {
  return (
    <section class="card">
      <h2>An analysis saved by {product}</h2>
      <p class="hint">
        {inputs.length > 0
          ? "It holds the study as it was read from these files."
          : "It does not name the files that it was made from."}
      </p>
      <Notes
        notes={inputs.map(({ name, bytes, sha256 }) => ({
          warning: false,
          text: `${name}: ${counted(bytes, "byte")}, SHA-256 ${sha256 ?? "unknown"}`,
        }))}
      />
    </section>
  );
}
