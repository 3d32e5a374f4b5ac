// What a shared file gives away, with the very values that leave.

import type { DisclosedColumn, Disclosure } from "../../engine/core";
import { Notes } from "../parts/Notes";
import { grouped } from "../parts/words";

const VALUES_SHOWN = 4;

interface Props {
  disclosure: Disclosure;
  ticked: string[];
  onTick(column: string, isTicked: boolean): void;
}

export function Disclosed({ disclosure: { columns, items }, ticked, onTick }: Props) {
  return (
    <div class="disclosures">
      {columns.length > 0 && (
        <ul class="disclosed-columns" aria-label="Metadata in the file">
          {columns.map((column) => (
            <li key={column.name} class={column.needs_consent ? "needed" : ""}>
              <p>
                <strong>{column.name}:</strong> <span class="hint">{column.description}</span>
              </p>
              {column.is_optional && (
                <label class="check">
                  <input
                    type="checkbox"
                    aria-label={`Share real values of ${column.name}`}
                    checked={ticked.includes(column.name)}
                    onChange={({ currentTarget }) => onTick(column.name, currentTarget.checked)}
                  />
                  Share real values
                </label>
              )}
              <Values column={column} />
            </li>
          ))}
        </ul>
      )}
      <ul class="disclosed-items">
        {columns.length > 0 && <li>No value from any other metadata column.</li>}
        {items
          .filter(({ warning }) => !warning)
          .map(({ text }) => (
            <li key={text}>{text}</li>
          ))}
      </ul>
      <Notes notes={items.filter(({ warning }) => warning)} />
    </div>
  );
}

function Values({ column: { values } }: { column: DisclosedColumn }) {
  if (values.length === 0) return null;
  if (values.length <= VALUES_SHOWN) return <p class="values">{values.join(", ")}</p>;
  return (
    <details class="values">
      <summary>
        {values.slice(0, VALUES_SHOWN).join(", ")} and {grouped(values.length - VALUES_SHOWN)} more
      </summary>
      <p>{values.slice(VALUES_SHOWN).join(", ")}</p>
    </details>
  );
}
