import { methodFacts, type Units } from "../../engine/core";
import { changeDesign, outline } from "../../state/analysis";
import { unitsColumn } from "../../state/fitting";
import { Chips } from "../parts/Chips";
import { type Option, plainOptions, Select } from "../parts/controls";
import { Excluded } from "../results/Excluded";
import { LabelledFields, listedIn, SettingField } from "./SettingField";
import type { Props } from "./Settings";

type Kind = "samples" | "pairs" | "subjects" | "oneGroupEach";

const KINDS: Option<Kind>[] = [
  ["samples", "Independent"],
  ["pairs", "Paired"],
  ["subjects", "Repeated, by subject"],
  ["oneGroupEach", "Repeated, one group each"],
];

export function DesignSettings({ spec, study }: Props) {
  const { design } = spec;
  const listed = listedIn("Design");
  const others = study.columns.filter(({ name, distinct }) => name !== design.group && distinct > 1);
  const hasLabelled = [...listed.values()].some(({ label }) => label !== undefined);
  if (others.length === 0 && design.excluded.length === 0 && !hasLabelled) return null;
  const linking = others
    .filter(({ distinct }) => distinct < study.samples)
    .sort((a, b) => b.distinct - a.distinct);
  const kind = typeof design.units === "object" ? (Object.keys(design.units)[0] as Kind) : "samples";
  const column =
    unitsColumn(design) ??
    outline.value?.question?.column ??
    (linking.find(({ numeric }) => !numeric) ?? linking[0])?.name;
  const setUnits = (kind: Kind, column?: string) =>
    changeDesign({ units: kind === "samples" ? kind : ({ [kind]: column } as Units) });
  const conditions = others
    .filter(({ groups, distinct }) => groups.length > 0 && 2 * distinct <= study.samples)
    .flatMap(({ name, groups }) =>
      groups.map(({ label }): Option<[string, string]> => [[name, label], `${name}: ${label}`]),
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
        label={methodFacts(spec).takesScaledValues ? "Stratify by" : "Covariates"}
        chosen={design.covariates}
        options={plainOptions(
          others
            .filter(({ numeric, distinct }) => numeric || distinct < study.samples)
            .map(({ name }) => name),
        )}
        onChange={(covariates) => changeDesign({ covariates })}
      />
      {outline.value?.hasBins && (
        <SettingField
          label="Bins for measurements"
          hint="0 takes each value as a stratum."
          control={listed.get("bins")}
        />
      )}
      <Chips
        label="Keep only"
        chosen={design.subset}
        options={conditions}
        onChange={(subset) => changeDesign({ subset })}
      />
      {design.excluded.length > 0 && <Excluded excluded={design.excluded} study={study} />}
      <LabelledFields listed={listed} />
    </fieldset>
  );
}
