import { isReady } from "../state/activity";
import { loadExample } from "../state/drops";
import { linkedSettings } from "../state/link";
import { parameters } from "../state/route";
import { Icon } from "./parts/Icon";

export function Start({ browse }: { browse(): void }) {
  return (
    <section class="start">
      <h2>Find the microbes that differ between your groups, with an interval for each.</h2>
      <div class="drop-area">
        <Icon name="files" />
        <p class="lead">Drop your feature table and sample metadata here</p>
        <p class="hint">
          All at once or one by one, in any order, as your pipeline wrote them. Or paste cells from a
          spreadsheet.
        </p>
        <div class="row">
          <button type="button" class="primary" onClick={browse}>
            Choose files
          </button>
          <button type="button" onClick={loadExample}>
            Try an example
          </button>
        </div>
        <p class="hint">The example is a simulated study of 80 samples.</p>
      </div>
      <p class="privacy">
        <Icon name="lock" /> Nothing leaves your computer. This page makes no network request, and works
        offline.
      </p>
      {isReady.value && parameters.value.has("settings") && (
        <p class="hint" role="status">
          {linkedSettings()
            ? "This link holds settings, which will apply to your files."
            : "The settings in this link are mangled, so the defaults apply."}
        </p>
      )}
      <dl class="pitch">
        <div>
          <dt>Reads</dt>
          <dd>
            TSV, CSV, Excel, BIOM and QIIME 2 files, and the output of DADA2, mothur, MetaPhlAn, HUMAnN,
            Kraken and Bracken.
          </dd>
        </div>
        <div>
          <dt>Computes</dt>
          <dd>
            Hodges-Lehmann confidence intervals, ANCOM-BC2, LinDA, ALDEx2, diversity, and how many findings
            chance alone gives.
          </dd>
        </div>
        <div>
          <dt>Writes</dt>
          <dd>
            Charts, tables and a methods paragraph for your manuscript, and one file that opens the live
            analysis for a collaborator.
          </dd>
        </div>
      </dl>
    </section>
  );
}
