// What was read: every guess, each of which can be changed.

import type { Kind, StudySummary } from "../../engine/core";
import { opened } from "../../state/saved";
import { inputs, overrule, overview } from "../../state/study";
import { Check, type Option, Select } from "../parts/controls";
import { counted, grouped, rankName } from "../parts/words";
import { Origins } from "../share/Opened";
import { AssignGroups } from "./AssignGroups";
import { FileList } from "./FileList";
import { Groupings } from "./Groupings";

const KINDS: Option<Kind>[] = [
  ["counts", "Read counts"],
  ["proportions", "Proportions (0 to 1)"],
  ["percent", "Percent (0 to 100)"],
  ["other", "Other units"],
];

export function WhatWasRead({ browse }: { browse(): void }) {
  const { parts = [], study } = overview.value ?? {};
  const hasGroups = study?.columns.some(({ groups }) => groups.length > 1);
  return (
    <div class="data-view">
      {study && hasGroups ? (
        <Groupings study={study} />
      ) : (
        <section class="card next-step">
          <h2>{study ? "Next: say which group each sample is in" : "Next: add a feature table"}</h2>
          <p>
            {study
              ? "Add a metadata file with a column of sample IDs and a column of groups, or assign the groups by hand."
              : "It has a number for each feature in each sample. Drop it anywhere on this page."}
          </p>
          <button type="button" class="primary" onClick={browse}>
            {study ? "Add metadata" : "Add a table"}
          </button>
          {study && <AssignGroups key={study.sample_ids.join()} samples={study.sample_ids} />}
        </section>
      )}
      {opened.value ? <Origins manifest={opened.value.manifest} /> : <FileList parts={parts} />}
      {study && (
        <div class="pair">
          <TableFacts study={study} />
          <Matching study={study} />
        </div>
      )}
    </div>
  );
}

function TableFacts({ study }: { study: StudySummary }) {
  const ranks = study.ranks.map(rankName).join(", ");
  return (
    <section class="card">
      <h2>The table</h2>
      <p class="lead">
        {counted(study.samples, "sample")} and {counted(study.features, "feature")}
      </p>
      <p class="hint">
        All cells sum to {grouped(study.total)}.{" "}
        {study.stacked
          ? `It stacks several levels, which are never summed together: ${ranks}.`
          : study.features_with_lineage > 0
            ? `${counted(study.features_with_lineage, "feature")} can be summed by lineage. Ranks: ${ranks}.`
            : "It has no taxonomy; add a taxonomy file to analyse by rank."}
      </p>
      {!opened.value && (
        <div class="row fields">
          <Select
            label="Samples are in"
            value={study.samples_in}
            options={[
              ["rows", "Rows"],
              ["columns", "Columns"],
            ]}
            onChange={(samplesIn) => overrule({ samplesIn })}
          />
          <Select
            label="Values are"
            value={study.kind}
            options={KINDS}
            onChange={(kind) => overrule({ kind })}
          />
        </div>
      )}
    </section>
  );
}

function Matching({ study }: { study: StudySummary }) {
  const unmatched = new Set(study.table_only);
  const hasMetadata = study.matched_samples !== undefined;
  return (
    <section class="card">
      <h2>The samples</h2>
      <p class="lead">
        {hasMetadata
          ? `${grouped(study.matched_samples ?? 0)} of ${grouped(study.samples)} have metadata`
          : "No metadata yet"}
      </p>
      <Names
        title={hasMetadata ? "Matched by ID" : "In the table"}
        ids={study.sample_ids.filter((id) => !unmatched.has(id))}
      />
      <Names title="Only in the table, so left out" ids={study.table_only} open />
      <Names title="Only in the metadata" ids={study.metadata_only} open />
      {hasMetadata && !opened.value && (
        <Check
          label="Repair IDs that a program altered (R's X prefix, lost zeros, suffixes)"
          checked={!inputs.value.choices.exactIds}
          onChange={(repair) => overrule({ exactIds: !repair })}
        />
      )}
    </section>
  );
}

function Names({ title, ids, open }: { title: string; ids: string[]; open?: boolean }) {
  if (ids.length === 0) return null;
  return (
    <details open={open}>
      <summary>
        {title} ({grouped(ids.length)})
      </summary>
      <textarea
        class="names"
        readOnly
        aria-label={title}
        rows={ids.length > 8 ? 3 : 1}
        value={ids.join(", ")}
      />
    </details>
  );
}
