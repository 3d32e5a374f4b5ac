import type { Units } from "../../engine/core";
import { changeDesign, changeRecipe, kinship, unitsColumn } from "../../state/analysis";
import { Chips } from "../parts/Chips";
import { NumberField, type Option, plainOptions, Select } from "../parts/controls";
import { Excluded } from "../results/Excluded";
import type { Props } from "./Settings";

type Kind = "samples" | "pairs" | "subjects" | "oneGroupEach";

const KINDS: Option<Kind>[] = [
  ["samples", "Independent"],
  ["pairs", "Paired"],
  ["subjects", "Repeated, by subject"],
  ["oneGroupEach", "Repeated, one group each"],
];
const MOST_UNBINNED = 8;

export function DesignSettings({ spec: { recipe, method }, study }: Props) {
  const { design } = recipe;
  const others = study.columns.filter(({ name, distinct }) => name !== recipe.group && distinct > 1);
  if (others.length === 0 && recipe.excluded.length === 0) return null;
  const linking = others
    .filter(({ distinct }) => distinct < study.samples)
    .sort((a, b) => b.distinct - a.distinct);
  const kind = typeof design.units === "object" ? (Object.keys(design.units)[0] as Kind) : "samples";
  const column =
    unitsColumn(design) ??
    kinship.value?.column ??
    (linking.find(({ numeric }) => !numeric) ?? linking[0])?.name;
  const setUnits = (kind: Kind, column?: string) =>
    changeDesign({ units: kind === "samples" ? kind : ({ [kind]: column } as Units) });
  const conditions = others
    .filter(({ groups, distinct }) => groups.length > 0 && 2 * distinct <= study.samples)
    .flatMap(({ name, groups }) =>
      groups.map(({ label }): Option<[string, string]> => [[name, label], `${name}: ${label}`]),
    );
  const isBinned = others.some(
    ({ name, numeric, distinct }) => numeric && distinct > MOST_UNBINNED && design.strata.includes(name),
  );
  return (
    <fieldset>
      <legend>Design</legend>
      {linking.length > 0 && (
        <Select
          label="Samples are"
          value={kind}
          options={KINDS}
          onChange={(next) => setUnits(next, column)}
        />
      )}
      {kind !== "samples" && (
        <Select
          label={kind === "pairs" ? "Pairs from" : "Subjects from"}
          value={column}
          options={plainOptions(linking.map(({ name }) => name))}
          onChange={(next) => setUnits(kind, next)}
        />
      )}
      <Chips
        label={method === "hle" ? "Stratify by" : "Covariates"}
        chosen={design.strata}
        options={plainOptions(
          others
            .filter(({ numeric, distinct }) => numeric || distinct < study.samples)
            .map(({ name }) => name),
        )}
        onChange={(strata) => changeDesign({ strata })}
      />
      {isBinned && method === "hle" && (
        <NumberField
          label="Bins for measurements"
          hint="0 takes each value as a stratum."
          value={design.bins}
          min={0}
          max={100}
          step={1}
          onChange={(bins) => changeDesign({ bins })}
        />
      )}
      <Chips
        label="Keep only"
        chosen={recipe.subset}
        options={conditions}
        onChange={(subset) => changeRecipe({ subset })}
      />
      {recipe.excluded.length > 0 && <Excluded excluded={recipe.excluded} study={study} />}
    </fieldset>
  );
}
