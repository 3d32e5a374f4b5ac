// The control of any setting, made from what the core says of it. A new labelled setting needs no code here.

import { type Control, controls, type Section, viewControl } from "../../engine/core";
import { changeSetting } from "../../state/analysis";
import { settings } from "../../state/settings";
import { study } from "../../state/study";
import {
  Check,
  type FieldProps,
  NumberField,
  type Option,
  plainOptions,
  Select,
  TextField,
} from "../parts/controls";

/** The settings of one section that have an effect now, by their names. */
export type Listed = Map<string, Control>;

export function listedIn(section: Section): Listed {
  return new Map(controls(settings.value, section).map((control) => [control.name, control]));
}

/** The word and the label of each alternative of a choice. */
export function alternativesOf({ form }: Control): Option<string>[] {
  return typeof form === "object" && "choice" in form ? form.choice : [];
}

interface Props extends Partial<FieldProps> {
  /** Nothing is shown without it, so a setting that is placed by hand goes when the core stops listing it. */
  control: Control | undefined;
}

export function SettingField({ control, ...given }: Props) {
  if (!control) return null;
  const { name, form, words } = control;
  const [word] = words;
  const field = { label: control.label ?? name, hint: control.hint, ...given };
  const write = (next: string | number | boolean | undefined) =>
    changeSetting(name, next === undefined ? [] : [String(next)]);

  if (form === "flag") return <Check {...field} checked={word === "true"} onChange={write} />;
  if (form === "numericColumn") {
    const columns = study.value?.columns.filter(({ numeric }) => numeric).map(({ name }) => name) ?? [];
    if (columns.length === 0 && word === undefined) return null;
    const options: Option<string | undefined>[] = [[undefined, "No column"], ...plainOptions(columns)];
    return <Select {...field} value={word} options={options} onChange={write} />;
  }
  if ("choice" in form) return <Select {...field} value={word} options={form.choice} onChange={write} />;
  if ("number" in form) {
    const { min, max, whole } = form.number;
    return (
      <NumberField
        {...field}
        value={Number(word)}
        min={min}
        max={max}
        step={whole ? 1 : "any"}
        onChange={write}
      />
    );
  }
  if ("text" in form)
    return <TextField {...field} value={word ?? ""} onChange={(text) => write(text.trim() || undefined)} />;
  return <WordsField {...field} control={control} />;
}

/** A list is typed with semicolons between its entries, and an assignment as `name=value`. */
function WordsField({ control: { name, form, words }, ...field }: FieldProps & { control: Control }) {
  const isAssignments = typeof form === "object" && "assignments" in form;
  const entries = isAssignments
    ? words.flatMap((word, place) => (place % 2 === 0 ? `${word}=${words[place + 1]}` : []))
    : words;
  const wordsOf = (entry: string) => {
    if (!isAssignments) return [entry];
    const sign = entry.indexOf("=");
    if (sign < 0) throw new Error(`“${entry}” was not used. This takes a name, an equals sign and a value.`);
    return [entry.slice(0, sign).trim(), entry.slice(sign + 1).trim()];
  };
  const write = (text: string) => {
    const typed = text.split(";").map((entry) => entry.trim());
    changeSetting(name, typed.filter(Boolean).flatMap(wordsOf));
  };
  const hint = field.hint ?? "Put a semicolon between entries.";
  return <TextField {...field} hint={hint} value={entries.join("; ")} onChange={write} />;
}

/** Every labelled setting of a section, but for one that the section has `placed` itself. */
export function LabelledFields({ listed, placed }: { listed: Listed; placed?: string }) {
  const labelled = [...listed.values()].filter(({ name, label }) => label !== undefined && name !== placed);
  // Two methods can have an option of one name, and a message under one must not pass to the other.
  return labelled.map((control) => <SettingField key={control.label} control={control} />);
}

/** The control of one of the views' settings. */
export function ViewField({ name, ...field }: FieldProps & { name: string }) {
  return <SettingField {...field} control={viewControl(settings.value, name)} />;
}
