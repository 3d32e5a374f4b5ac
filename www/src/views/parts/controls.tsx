// The page's form controls, so that all views share one look and behaviour.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { isRefusal } from "../../engine/crash";
import { isSame } from "../../state/settings";

export type Option<T> = readonly [value: T, label: string];

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly Option<NoInfer<T>>[];
  onChange(value: NoInfer<T>): void;
}

export interface FieldProps {
  label: string;
  hint?: string;
  /** The lesson that explains it. */
  lesson?: string;
  /** The label stands before the control, or is for screen readers only. */
  layout?: "inline" | "bare";
}

function Field({
  label,
  hint,
  lesson,
  layout,
  id,
  problem,
  children,
}: FieldProps & { id: string; problem?: string; children: ComponentChildren }) {
  return (
    <div class={`field ${layout ?? ""}`}>
      <label for={id} class={layout === "bare" ? "unseen" : ""}>
        {label}
      </label>
      {lesson && <LessonLink lesson={lesson} about={label} />}
      {children}
      {problem && (
        <p class="field-problem" role="alert">
          {problem}
        </p>
      )}
      {hint && <p class="hint">{hint}</p>}
    </div>
  );
}

/**
 * Keeps a typed field showing the value that is in use. `apply` refuses an entry by throwing an Error, whose
 * message is the field's `problem` until its value next changes or is entered again.
 */
function useEntry(inUse: string, apply: (input: HTMLInputElement) => void) {
  const [problem, setProblem] = useState<string>();
  useLayoutEffect(() => setProblem(undefined), [inUse]);
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    try {
      apply(input);
      setProblem(undefined);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      setProblem(error.message);
    }
    // If the entry changed the value, the next render puts the new one here.
    input.value = inUse;
  };
  return { problem, onChange };
}

function refusalOf({ value }: HTMLInputElement, expected: string): Error {
  return new Error(`${value ? `“${value}”` : "That"} was not used. This takes ${expected}.`);
}

export function LessonLink({ lesson, about }: { lesson: string; about: string }) {
  return (
    <a
      class="lesson-link"
      href={`#learn/${lesson}`}
      aria-label={`Lesson on: ${about}`}
      title="Learn about this"
    >
      ?
    </a>
  );
}

export function Select<T>({ value, options, onChange, ...field }: ChoiceProps<T> & FieldProps) {
  const id = useId();
  const chosen = options.findIndex(([own]) => isSame(own, value));
  return (
    <Field id={id} {...field}>
      <select
        id={id}
        value={chosen}
        onChange={({ currentTarget }) => onChange(options[Number(currentTarget.value)]?.[0] as T)}
      >
        {chosen < 0 && (
          <option value={-1} disabled>
            Choose…
          </option>
        )}
        {options.map(([, label], index) => (
          <option key={index} value={index}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function Segments<T>({ label, value, options, onChange }: ChoiceProps<T>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([own, text]) => (
        <button key={text} type="button" aria-pressed={isSame(own, value)} onClick={() => onChange(own)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

interface NumberProps extends FieldProps {
  value: number;
  min: number;
  max?: number;
  step?: number | "any";
  onChange(value: number): void;
  children?: ComponentChildren;
}

export function NumberField({ value, min, max, step = "any", onChange, children, ...field }: NumberProps) {
  const id = useId();
  const entry = useEntry(String(value), (input) => {
    const kind = step === 1 ? "a whole number" : "a number";
    const range = max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
    if (!input.validity.valid) throw refusalOf(input, `${kind} ${range}`);
    onChange(input.valueAsNumber);
  });
  // In an English browser a number field swallows a typed comma, so that 2,5 would become 25.
  const keepDecimalComma = (event: InputEvent) => {
    if (step === 1 || !event.data?.includes(",")) return;
    event.preventDefault();
    document.execCommand("insertText", false, event.data.replace(",", "."));
  };
  return (
    <Field id={id} problem={entry.problem} {...field}>
      <div class="row">
        <input
          id={id}
          type="number"
          required
          {...{ value, min, max, step }}
          onBeforeInput={keepDecimalComma}
          onChange={entry.onChange}
        />
        {children}
      </div>
    </Field>
  );
}

export function Check({
  label,
  hint,
  checked,
  onChange,
}: {
  label: string;
  hint?: string;
  checked: boolean;
  onChange(checked: boolean): void;
}) {
  return (
    <label class="check" title={hint}>
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** Options whose labels are their values. */
export const plainOptions = (labels: string[]): Option<string>[] => labels.map((label) => [label, label]);

interface SliderProps {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  /** The value in words. */
  text: string;
  onChange(value: number): void;
}

export function Slider({ label, text, onChange, ...range }: SliderProps) {
  const id = useId();
  return (
    <div class="slider">
      <label for={id}>{label}</label>
      <span aria-hidden="true">{text}</span>
      <input
        id={id}
        type="range"
        aria-valuetext={text}
        {...range}
        onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
      />
    </div>
  );
}

export function TextField({
  value,
  onChange,
  ...field
}: FieldProps & { value: string; onChange(value: string): void }) {
  const id = useId();
  const entry = useEntry(value, (input) => onChange(input.value));
  return (
    <Field id={id} problem={entry.problem} {...field}>
      <input id={id} type="text" value={value} onChange={entry.onChange} />
    </Field>
  );
}

interface SizesProps extends FieldProps {
  value: number[];
  placeholder?: string;
  onChange(sizes: number[]): void;
}

export function SizesField({ value, placeholder, onChange, ...field }: SizesProps) {
  const id = useId();
  const text = value.join(", ");
  const entry = useEntry(text, (input) => {
    if (!input.validity.valid) throw refusalOf(input, "whole numbers, such as 15, 25, 50");
    onChange((input.value.match(/\d+/g) ?? []).map(Number));
  });
  return (
    <Field id={id} problem={entry.problem} {...field}>
      <input
        id={id}
        type="text"
        pattern="[ ,;]*(\d{1,6}([ ,;]+|$))*"
        title="Whole numbers, such as 15, 25, 50"
        placeholder={placeholder}
        value={text}
        onChange={entry.onChange}
      />
    </Field>
  );
}
