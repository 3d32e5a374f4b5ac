import { freshSeed } from "../../engine/core";
import { NumberField } from "./controls";

export function SeedField({ value, onChange }: { value: number; onChange(seed: number): void }) {
  return (
    <NumberField label="Random seed" value={value} min={0} max={2 ** 32 - 1} step={1} onChange={onChange}>
      <button type="button" onClick={() => onChange(freshSeed())}>
        New
      </button>
    </NumberField>
  );
}
