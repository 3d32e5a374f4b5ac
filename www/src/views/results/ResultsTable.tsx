import { signal } from "@preact/signals";
import type { Adjustment, Heading, Results, Show, Summary } from "../../engine/core";
import { activeQuery, adjustment, biasFactor, changeQuery, listed, query } from "../../state/view";
import { SaveTable } from "../charts/Save";
import { Check, type Option, Select } from "../parts/controls";

import { Notes } from "../parts/Notes";
import { counted, grouped } from "../parts/words";
import { Rows } from "./Rows";

const ADJUSTMENTS: Option<Adjustment>[] = [
  ["none", "Raw p-values"],
  ["bh", "Benjamini-Hochberg"],
  ["holm", "Holm"],
];

/** Columns that the user turned on or off. A test's column keeps its state under any adjustment. */
const toggled = signal<Record<string, boolean>>({});
const keyOf = ({ id }: Heading) => (id.startsWith("p_hle") ? id : id.replace(/_(bh|holm)$/, ""));
const isShown = (heading: Heading) => toggled.value[keyOf(heading)] ?? !heading.optional;

function filters({
  contrast,
  tests,
  has_tipping_points,
  delta_thresholds,
  adjustment,
}: Summary): Option<Show>[] {
  const common: Option<Show>[] = [
    ["all", "All features"],
    ["markers", "Markers"],
    ["higherInTest", `Higher in ${contrast.test}`],
    ["higherInReference", `Higher in ${contrast.reference}`],
    ["controlled", "Markers at a 5% FDR"],
  ];
  if (adjustment) return [...common, ["flagged", "Flagged"]];
  return [
    ...common,
    ["onlyPresence", "Differ only in presence"],
    ...(has_tipping_points
      ? [[{ survives: biasFactor.value }, `Survive a ${biasFactor.value}× bias`] as const]
      : []),
    ...tests.map(([test, name]): Option<Show> => [{ significant: test }, `Significant by ${name}`]),
    ...delta_thresholds.map((delta): Option<Show> => [{ delta }, `|δ| ≥ ${delta}`]),
    ...delta_thresholds.map(
      (delta): Option<Show> => [{ deltaAndRankTest: delta }, `|δ| ≥ ${delta} and Mann-Whitney`],
    ),
  ];
}

export function ResultsTable({ results, summary }: { results: Results; summary: Summary }) {
  const headings = results.headings(adjustment.value);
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
          options={filters(summary)}
          onChange={(show) => changeQuery({ show })}
        />
        {!summary.adjustment && (
          <Select
            label="Adjust the p-values of all tests"
            layout="bare"
            value={adjustment.value}
            options={ADJUSTMENTS}
            onChange={(adjustment) => changeQuery({ adjustment })}
          />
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
            onChange={(shown) => {
              toggled.value = { ...toggled.value, [keyOf(heading)]: shown };
            }}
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
        {counted(listed.value.length, "feature")} listed. Bars are intervals, q is the adjusted p, and a
        typical value is the pseudo-median.
      </p>
    </section>
  );
}
