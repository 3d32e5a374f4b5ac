import type { PartSummary } from "../../engine/core";
import { withRole } from "../../state/inputs";
import { inputs, overrule, removeFile } from "../../state/study";
import { Select } from "../parts/controls";
import { Icon } from "../parts/Icon";
import { Notes } from "../parts/Notes";
import { ROLE_NAMES } from "./roles";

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
        options={part.roles.map((role) => [role, ROLE_NAMES[role]])}
        onChange={(role) => overrule({ roles: withRole(inputs.value.choices, [part], role).roles })}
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
