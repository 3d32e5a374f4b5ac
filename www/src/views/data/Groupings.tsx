import type { ColumnSummary, StudySummary } from "../../engine/core";
import { chooseGrouping, session } from "../../state/analysis";
import { tab } from "../../state/view";
import { plainOptions, Select } from "../parts/controls";
import { grouped } from "../parts/words";

function compareBy(column: string): void {
  chooseGrouping(column);
  tab.value = "results";
}

/** Asks which column holds the groups or, once that is known, shows their sizes and depth. */
export function Groupings({ study }: { study: StudySummary }) {
  const chosen = study.columns.find(({ name }) => name === session.value?.spec.design.group);
  if (chosen) return <Depths column={chosen} isCounts={study.kind === "counts"} />;
  const others = study.columns.filter(({ can_group, groups }) => !can_group && groups.length > 1);
  return (
    <section class="card next-step">
      <h2>Which column holds the groups to compare?</h2>
      <div class="groupings">
        {study.columns
          .filter(({ can_group }) => can_group)
          .map(({ name, groups }) => (
            <button key={name} type="button" onClick={() => compareBy(name)}>
              <strong>{name}</strong>
              <span>{groups.map(({ label, samples }) => `${label} (${samples})`).join(", ")}</span>
            </button>
          ))}
      </div>
      {others.length > 0 && (
        <Select<string>
          label="Another column"
          layout="inline"
          value=""
          options={plainOptions(others.map(({ name }) => name))}
          onChange={compareBy}
        />
      )}
    </section>
  );
}

function Depths({ column, isCounts }: { column: ColumnSummary; isCounts: boolean }) {
  const deepest = Math.max(...column.groups.map(({ depth }) => depth[2]));
  const along = (depth: number) => `${(100 * Math.max(depth, 0)) / deepest}%`;
  return (
    <section class="card">
      <h2>{isCounts ? "Reads a sample" : "Sample totals"}, by group</h2>
      <table class="depths">
        <thead>
          <tr>
            {[column.name, "Samples", "Least", "Median", "Most", "Range"].map((heading, index) => (
              <th key={index} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {column.groups.map(({ label, samples, depth }) => (
            <tr key={label}>
              <th scope="row">{label}</th>
              {[samples, ...depth].map((value, index) => (
                <td key={index}>{grouped(value)}</td>
              ))}
              <td>
                <span class="bar">
                  <i class="span" style={{ left: along(depth[0]), width: along(depth[2] - depth[0]) }} />
                  <i class="point" style={{ left: along(depth[1]) }} />
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
