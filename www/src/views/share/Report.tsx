import type { Results, Summary, Views } from "../../engine/core";
import type { Job } from "../../engine/jobs";
import { useJob } from "../../state/job";
import { notes } from "../../state/saved";
import { settings } from "../../state/settings";
import { activeQuery } from "../../state/view";
import { chartOf } from "../charts/drawable";
import { captionOf, chartWidth } from "../charts/files";
import { Notes } from "../parts/Notes";
import { grouped, rankName } from "../parts/words";

const MOST_ROWS = 200;

interface Pictured {
  name: string;
  caption: string;
  source: string;
}

/** One chart to a task, so that the page stays responsive. */
async function picture(
  results: Results,
  views: Views,
  job: Job,
  show: (charts: Pictured[]) => void,
): Promise<Pictured[]> {
  let charts: Pictured[] = [];
  job.report("Drawing the report");
  for (const { name, chart } of results.standardCharts(views)) {
    await new Promise((resolve) => setTimeout(resolve));
    job.signal.throwIfAborted();
    const drawable = chartOf(results, chart);
    const source = URL.createObjectURL(new Blob([drawable.svg(chartWidth())], { type: "image/svg+xml" }));
    charts = [...charts, { name, caption: captionOf(drawable), source }];
    show(charts);
  }
  return charts;
}

/** What is printed. Its charts are the very files that are exported. */
export function Report({ results, summary: { headline } }: { results: Results; summary: Summary }) {
  const { views } = settings.value;
  const { value: charts = [] } = useJob<Pictured[]>("report", [results, views], (job, show) =>
    picture(results, views, job, show),
  );
  const { adjustment } = activeQuery.value;
  const markers = results.select({ ...activeQuery.value, search: "", rank: undefined, show: "markers" });
  const headings = results
    .headings(adjustment)
    .map((heading, index) => ({ ...heading, index }))
    .filter(({ optional }) => !optional);
  return (
    <article class="card report" aria-label="Report">
      <p class="kicker">Report</p>
      <h2>
        {grouped(headline.markers)} of {grouped(headline.tested)} {headline.finding}
      </h2>
      <p>
        {headline.chance} {headline.control}
      </p>
      <Notes notes={headline.cautions} />
      {notes.value && <p class="written">{notes.value}</p>}
      <h3>Methods</h3>
      <p class="written methods">{results.methods()}</p>
      {charts.map(({ name, caption, source }, index) => (
        <figure key={name}>
          <img src={source} onLoad={() => URL.revokeObjectURL(source)} alt={`The ${name} chart`} />
          <figcaption>
            <strong>Figure {index + 1}.</strong> {caption}
          </figcaption>
        </figure>
      ))}
      <h3>{markers.length > MOST_ROWS ? `The first ${MOST_ROWS} markers` : "The markers"}</h3>
      <table>
        <thead>
          <tr>
            <th scope="col">Feature</th>
            {headings.map(({ id, label }) => (
              <th key={id} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {results
            .rows(markers.subarray(0, MOST_ROWS), adjustment)
            .map(({ feature, shortName, rank, cells }) => (
              <tr key={feature}>
                <th scope="row">
                  {shortName} {rank !== "feature" && <span class="hint">{rankName(rank)}</span>}
                </th>
                {headings.map(({ id, index }) => (
                  <td key={id}>{cells[index]}</td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </article>
  );
}
