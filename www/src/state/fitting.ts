// Carrying the user's settings over to changed files.

import type { ColumnSummary, Design, Recipe, StudySummary } from "../engine/core";

export const unitsColumn = ({ units }: Design): string | undefined =>
  typeof units === "object" ? Object.values(units)[0] : undefined;

const columnOf = (study: StudySummary, name?: string) => study.columns.find((column) => column.name === name);
const labelsOf = (column?: ColumnSummary) => column?.groups.map(({ label }) => label) ?? [];

/** The reference that gives each effect the sign that it had. Undefined leaves it to the default. */
function sameReference(recipe: Recipe, before?: ColumnSummary, now?: ColumnSummary): string | undefined {
  const reference = recipe.reference ?? before?.default_reference;
  const labels = labelsOf(now);
  const newLabels = labels.filter((label) => !labelsOf(before).includes(label));
  // If every other label is as it was, the one new label is the reference under another name.
  const renamed =
    newLabels.length === 1 && labels.length === before?.groups.length ? newLabels[0] : undefined;
  const same = labels.find((label) => label === reference) ?? renamed;
  return recipe.reference === undefined && same === now?.default_reference ? undefined : same;
}

/** As much of a recipe, made for the study `before`, as applies to `study`. */
export function fitted(recipe: Recipe, before: StudySummary, study: StudySummary): Recipe {
  const column = (name?: string) => columnOf(study, name);
  const hasLabel = (name?: string, label = "") => labelsOf(column(name)).includes(label);
  const { design, group } = recipe;
  // A new column may show that the samples are related after all, so their independence is asked about again.
  const isStillIndependent =
    design.units === "samples" && study.columns.every(({ name }) => columnOf(before, name));
  const sampleIds = new Set(study.sample_ids);
  return {
    ...recipe,
    group: column(group)?.name ?? study.grouping,
    reference: sameReference(recipe, columnOf(before, group), column(group)),
    test: hasLabel(group, recipe.test) ? recipe.test : undefined,
    subset: recipe.subset.filter(([name, label]) => hasLabel(name, label)),
    excluded: recipe.excluded.filter((id) => sampleIds.has(id)),
    design: {
      ...design,
      units: isStillIndependent || column(unitsColumn(design)) ? design.units : "unsaid",
      strata: design.strata.filter(column),
    },
    rank: study.ranks.find((rank) => rank === recipe.rank),
    rarefy: typeof recipe.rarefy === "object" && study.kind !== "counts" ? "auto" : recipe.rarefy,
    load: column(recipe.load)?.name,
  };
}

/** The settings that name something in the files, in words. */
function namedSettings(recipe: Recipe): string[] {
  const named = (setting: string, ...values: (string | undefined)[]) =>
    values.flatMap((value) => (value === undefined ? [] : `${setting} ${value}`));
  return [
    ...named("the grouping", recipe.group),
    ...named("the reference group", recipe.reference),
    ...named("the test group", recipe.test),
    ...named("keeping only", ...recipe.subset.map(([column, label]) => `${column} = ${label}`)),
    ...named("relating samples by", unitsColumn(recipe.design)),
    ...named("allowing for", ...recipe.design.strata),
    ...named("the rank", recipe.rank),
    ...named("rarefying to", typeof recipe.rarefy === "object" ? `${recipe.rarefy.depth}` : undefined),
    ...named("the load in", recipe.load),
  ];
}

/** Tells the user which settings `fitted` had to leave out, if any. */
export function setAsideNotice(wanted: Recipe, inForce: Recipe): string | undefined {
  const kept = namedSettings(inForce);
  const setAside = namedSettings(wanted).filter((setting) => !kept.includes(setting));
  if (setAside.length === 0) return undefined;
  return `These files do not allow ${setAside.join("; ")}. Such a setting comes back with files that allow it, unless you change the settings first.`;
}
