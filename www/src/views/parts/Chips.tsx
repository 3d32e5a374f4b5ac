import type { Option } from "./controls";
import { Icon } from "./Icon";
import { Picker } from "./Picker";

interface Props<T> {
  label: string;
  chosen: T[];
  options: Option<T>[];
  onChange(chosen: T[]): void;
}

const key = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

/** A list that grows from a menu, and whose entries can each be taken off. */
export function Chips<T>({ label, chosen, options, onChange }: Props<T>) {
  if (options.length === 0 && chosen.length === 0) return null;
  const names = new Map(options.map(([value, name]) => [key(value), name]));
  const name = (value: T) => names.get(key(value)) ?? String(value);
  const taken = new Set(chosen.map(key));
  return (
    <div class="chips">
      <Picker
        label={label}
        placeholder={chosen.length > 0 ? "Add another…" : "None"}
        options={options.filter(([value]) => !taken.has(key(value)))}
        onPick={(added) => onChange([...chosen, added])}
      />
      {chosen.map((value) => (
        <button
          key={key(value)}
          type="button"
          aria-label={`Remove ${name(value)}`}
          onClick={() => onChange(chosen.filter((other) => other !== value))}
        >
          <span>{name(value)}</span> <Icon name="close" />
        </button>
      ))}
    </div>
  );
}
