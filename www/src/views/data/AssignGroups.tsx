import { useState } from "preact/hooks";
import { addFiles } from "../../state/drops";
import { counted } from "../parts/words";

/** Beyond this many samples, the filter and its buttons are the way to assign them. */
const MOST_LISTED = 200;

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** Lets the user sort samples into two groups. The outcome joins the study as a metadata file. */
export function AssignGroups({ samples }: { samples: string[] }) {
  const [labels, setLabels] = useState(["Control", "Case"]);
  const [groupOf, setGroupOf] = useState(new Map<string, number>());
  const [filter, setFilter] = useState("");
  const [isOpen, setOpen] = useState(false);
  const shown = isOpen ? samples.filter((id) => id.toLowerCase().includes(filter.toLowerCase())) : [];
  const assign = (ids: string[], group: number) =>
    setGroupOf(new Map([...groupOf, ...ids.map((id) => [id, group] as const)]));
  const sizes = labels.map((_, group) => [...groupOf.values()].filter((own) => own === group).length);
  const isReady =
    sizes.every((size) => size >= 2) && labels.every((label) => label.trim()) && labels[0] !== labels[1];
  const finish = () => {
    const rows = samples.map((id) => `${quoted(id)}\t${quoted(labels[groupOf.get(id) ?? -1] ?? "")}\n`);
    addFiles([new File(["Sample\tGroup\n", ...rows], "assigned-groups.tsv")]);
  };
  return (
    <details class="assign" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Assign groups by hand</summary>
      <div class="row fields">
        {labels.map((label, group) => (
          <label key={group} class="field">
            {group === 0 ? "First" : "Second"} group ({counted(sizes[group] ?? 0, "sample")})
            <input
              type="text"
              value={label}
              onInput={({ currentTarget }) => setLabels(labels.with(group, currentTarget.value))}
            />
          </label>
        ))}
        <label class="field">
          Show IDs that contain
          <input
            type="search"
            value={filter}
            onInput={({ currentTarget }) => setFilter(currentTarget.value)}
          />
        </label>
      </div>
      <div class="row">
        {labels.map((label, group) => (
          <button key={group} type="button" onClick={() => assign(shown, group)}>
            Put these {shown.length} in {label}
          </button>
        ))}
        <button type="button" class="primary" disabled={!isReady} onClick={finish}>
          Compare the groups
        </button>
      </div>
      <ul>
        {shown.slice(0, MOST_LISTED).map((id) => (
          <li key={id}>
            <span title={id}>{id}</span>
            <fieldset class="segments" aria-label={`Group of ${id}`}>
              {labels.map((label, group) => (
                <button
                  key={group}
                  type="button"
                  aria-pressed={groupOf.get(id) === group}
                  onClick={() => assign([id], groupOf.get(id) === group ? -1 : group)}
                >
                  {label}
                </button>
              ))}
            </fieldset>
          </li>
        ))}
      </ul>
    </details>
  );
}
