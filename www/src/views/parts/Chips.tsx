import { type Option, Select } from "./controls";
import { Icon } from "./Icon";

interface Props<T> {
  label: string;
  chosen: T[];
  options: Option<T>[];
  onChange(chosen: T[]): void;
}

/** A list that grows from a menu, and whose entries can each be taken off. */
export function Chips<T>({ label, chosen, options, onChange }: Props<T>) {
  const key = (value: T) => JSON.stringify(value);
  const name = (value: T) => options.find(([own]) => key(own) === key(value))?.[1] ?? String(value);
  const free = options.filter(([own]) => !chosen.some((value) => key(value) === key(own)));
  if (options.length === 0) return null;
  return (
    <div class="chips">
      <Select<T | undefined>
        key={chosen.length}
        label={label}
        value={undefined}
        options={[[undefined, chosen.length > 0 ? "Add another…" : "None"], ...free]}
        onChange={(added) => added !== undefined && onChange([...chosen, added])}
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
