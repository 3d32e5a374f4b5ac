import type { Heading, Results, Summary } from "../../engine/core";
import { changeViews, switched, viewSetting } from "../../state/settings";
import { activeQuery, adjustment, biasFactor, changeQuery, listed, query } from "../../state/view";
import { SaveTable } from "../charts/Save";
import { Check, Select } from "../parts/controls";
import { Notes } from "../parts/Notes";
import { counted, grouped } from "../parts/words";
import { ViewField } from "../settings/SettingField";
import { Rows } from "./Rows";

/** The columns that the user turned on or off. */
const columns = viewSetting("columns");

export function ResultsTable({ results, summary }: { results: Results; summary: Summary }) {
  const headings = results.headings(adjustment.value);
  const switches = new Map(columns.value);
  const isShown = ({ key, optional }: Heading) => switches.get(key) ?? !optional;
  const filtered = results.filteredMatches(query.value.search);
  return (
    <section class="card listing" aria-label="Results table">
      <div class="toolbar">
        <input
          type="search"
          placeholder="Search features"
          aria-label="Search features"
          value={query.value.search}
          onInput={({ currentTarget }) => changeQuery({ search: currentTarget.value })}
        />
        <Select
          label="Show"
          layout="bare"
          value={activeQuery.value.show}
          options={results.filters(biasFactor.value)}
          onChange={(show) => changeQuery({ show })}
        />
        {!summary.adjustment && (
          <ViewField name="table-adjustment" label="Adjust the p-values of all tests" layout="bare" />
        )}
        <button type="button" popovertarget="columns" class="end">
          Columns
        </button>
        <SaveTable
          name="results"
          tsv={() => results.tsv(adjustment.value)}
          xlsx={() => results.xlsx(adjustment.value)}
        />
      </div>
      <fieldset id="columns" popover="auto" class="card">
        <legend class="unseen">Columns</legend>
        {headings.map((heading) => (
          <Check
            key={heading.id}
            label={heading.label}
            checked={isShown(heading)}
            onChange={(isOn) => changeViews({ columns: switched(columns.value, heading.key, isOn) })}
          />
        ))}
      </fieldset>
      <Notes
        notes={[
          ...filtered.examples.map(([name, reason]) => `${name} was not tested. ${reason}`),
          ...(filtered.count > filtered.examples.length
            ? [`${grouped(filtered.count - filtered.examples.length)} more that match were not tested.`]
            : []),
        ].map((text) => ({ warning: false, text }))}
      />
      <Rows results={results} summary={summary} headings={headings} isShown={isShown} />
      <p class="hint" role="status">
        {counted(listed.value.length, "feature")} listed. Bars are intervals of the fold change; one with an
        open point is the difference in prevalence. A typical value is the pseudo-median, and q is the{" "}
        {summary.adjustment ? "adjusted p" : "false discovery rate"}.
      </p>
    </section>
  );
}
