import type { PartSummary, Role } from "../../engine/core";
import { inputs, overrule, removeFile } from "../../state/study";
import { Select } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { Notes } from "../parts/Notes";

const ROLES: Record<Role, string> = {
  table: "Feature table",
  metadata: "Sample metadata",
  taxonomy: "Taxonomy",
  tree: "Tree",
  efficiencies: "Efficiencies",
  mock: "Known mock composition",
  unused: "Not used",
};

function setRole(part: string, role: Role): void {
  // There is one table, so choosing another frees the last.
  const others = inputs.value.choices.roles.filter(
    ([name, own]) => name !== part && !(role === "table" && own === "table"),
  );
  overrule({ roles: [...others, [part, role]] });
}

export function FileList({ parts }: { parts: PartSummary[] }) {
  return (
    <section class="card">
      <h2>The files</h2>
      <ul class="files">
        {parts.map((part, index) => (
          <FileRow key={`${index} ${part.name}`} part={part} />
        ))}
      </ul>
    </section>
  );
}

function FileRow({ part }: { part: PartSummary }) {
  const trouble = part.error ?? part.unused_because;
  return (
    <li>
      <div class="file-name">
        <strong>{part.name}</strong>
        <span class="hint">{part.format}</span>
      </div>
      <Select
        label="Role"
        value={part.role}
        options={part.roles.map((role) => [role, ROLES[role]])}
        onChange={(role) => setRole(part.name, role)}
      />
      {part.id_options.length > 0 && part.role !== "unused" ? (
        <Select
          label="IDs are in"
          value={part.id_column}
          options={part.id_options.map((name) => [name, name || "(unnamed column)"])}
          onChange={(name = "") =>
            overrule({ idColumns: [...inputs.value.choices.idColumns, [part.name, name]] })
          }
        />
      ) : (
        <span />
      )}
      <button
        type="button"
        class="quiet"
        aria-label={`Remove ${part.file}`}
        title="Remove this file"
        onClick={() => removeFile(part.file)}
      >
        <Icon name="close" />
      </button>
      <Notes
        notes={[
          ...(trouble ? [{ warning: true, text: trouble.charAt(0).toUpperCase() + trouble.slice(1) }] : []),
          ...part.notes,
        ]}
      />
    </li>
  );
}
