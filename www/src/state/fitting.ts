// Carrying the user's settings over to changed files.

import {
  type ColumnSummary,
  controls,
  type Design,
  type Settings,
  type StudySummary,
  withSetting,
} from "../engine/core";
import { isSame } from "./settings";

export const unitsColumn = ({ units }: Design): string | undefined =>
  typeof units === "object" ? Object.values(units)[0] : undefined;

const columnOf = (study: StudySummary, name?: string) => study.columns.find((column) => column.name === name);
const labelsOf = (column?: ColumnSummary) => column?.groups.map(({ label }) => label) ?? [];

/** The label that a group has now, if all have new ones. The same samples have the same number and depths. */
function sameSamples(label?: string, before?: ColumnSummary, now?: ColumnSummary): string | undefined {
  const former = before?.groups.find((group) => group.label === label);
  const alike = now?.groups.filter(({ samples, depth }) =>
    isSame([samples, depth], [former?.samples, former?.depth]),
  );
  return alike?.length === 1 ? alike[0]?.label : undefined;
}

/** The reference that gives each effect the sign that it had. Undefined leaves it to the default. */
function sameReference(design: Design, before?: ColumnSummary, now?: ColumnSummary): string | undefined {
  const reference = design.reference ?? before?.default_reference;
  const labels = labelsOf(now);
  const newLabels = labels.filter((label) => !labelsOf(before).includes(label));
  // If every other label is as it was, the one new label is the reference under another name.
  const renamed =
    newLabels.length === 1 && labels.length === before?.groups.length ? newLabels[0] : undefined;
  const same = labels.find((label) => label === reference) ?? renamed ?? sameSamples(reference, before, now);
  return design.reference === undefined && same === now?.default_reference ? undefined : same;
}

function fittedDesign(design: Design, before: StudySummary, study: StudySummary): Design {
  const column = (name?: string) => columnOf(study, name);
  const hasLabel = (name?: string, label = "") => labelsOf(column(name)).includes(label);
  const { group } = design;
  // A new column may show that the samples are related after all, so their independence is asked about again.
  const isStillIndependent =
    design.units === "samples" && study.columns.every(({ name }) => columnOf(before, name));
  const sampleIds = new Set(study.sample_ids);
  return {
    ...design,
    group: column(group)?.name ?? study.grouping,
    reference: sameReference(design, columnOf(before, group), column(group)),
    test: hasLabel(group, design.test) ? design.test : undefined,
    subset: design.subset.filter(([name, label]) => hasLabel(name, label)),
    excluded: design.excluded.filter((id) => sampleIds.has(id)),
    units: isStillIndependent || column(unitsColumn(design)) ? design.units : "unsaid",
    covariates: design.covariates.filter(column),
  };
}

/** The chosen method's own options that name a metadata column. */
const columnOptions = (settings: Settings) =>
  controls(settings, "Method").filter(({ form, words }) => form === "numericColumn" && words.length > 0);

/** As much of some settings, made for the study `before`, as applies to `study`. */
export function fitted(settings: Settings, before: StudySummary, study: StudySummary): Settings {
  const { spec, views } = settings;
  const { rank, rarefy, load } = spec.preparation;
  const design = fittedDesign(spec.design, before, study);
  const preparation = {
    ...spec.preparation,
    rank: study.ranks.find((own) => own === rank),
    rarefy: typeof rarefy === "object" && study.kind !== "counts" ? ("auto" as const) : rarefy,
    load: columnOf(study, load)?.name,
  };
  let applicable = { spec: { ...spec, design, preparation }, views };
  for (const { name, words } of columnOptions(settings))
    if (!columnOf(study, words[0])) applicable = withSetting(applicable, name, []);
  return applicable;
}

/** The settings that name something in the files, in words. */
function namedSettings(settings: Settings): string[] {
  const { design, preparation } = settings.spec;
  const { rank, rarefy, load } = preparation;
  const named = (setting: string, ...values: (string | undefined)[]) =>
    values.flatMap((value) => (value === undefined ? [] : `${setting} ${value}`));
  return [
    ...named("the grouping", design.group),
    ...named("the reference group", design.reference),
    ...named("the test group", design.test),
    ...named("keeping only", ...design.subset.map(([column, label]) => `${column} = ${label}`)),
    ...named("relating samples by", unitsColumn(design)),
    ...named("allowing for", ...design.covariates),
    ...named("the rank", rank),
    ...named("rarefying to", typeof rarefy === "object" ? `${rarefy.depth}` : undefined),
    ...named("the load in", load),
    ...columnOptions(settings).flatMap(({ name, label, words }) => named(`“${label ?? name}”`, ...words)),
  ];
}

/** Tells the user which settings `fitted` had to leave out, if any. */
export function setAsideNotice(wanted: Settings, inForce: Settings): string | undefined {
  const kept = namedSettings(inForce);
  const setAside = namedSettings(wanted).filter((setting) => !kept.includes(setting));
  if (setAside.length === 0) return undefined;
  return `These files do not allow ${setAside.join("; ")}. Such a setting comes back with files that allow it, unless you change the settings first.`;
}
