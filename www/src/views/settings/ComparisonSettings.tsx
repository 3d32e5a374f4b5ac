import type { Design } from "../../engine/core";
import { changeDesign, chooseGrouping, outline } from "../../state/analysis";
import { isSame } from "../../state/settings";
import { type Option, plainOptions, Select } from "../parts/controls";
import { LabelledFields, listedIn } from "./SettingField";
import type { Props } from "./Settings";

type Tested = Pick<Design, "test" | "allPairs">;

const SEVERAL: Option<Tested>[] = [
  [{ test: undefined, allPairs: false }, "Each of the others"],
  [{ test: undefined, allPairs: true }, "All pairs of groups"],
];

/** The groups to offer, and those in use. A subset can remove groups, the usual reference among them. */
function groupsOf(design: Design, labels: string[]) {
  const last = outline.value?.design.group === design.group ? outline.value : undefined;
  const isCurrent = isSame(last?.design, design);
  const usedReference = last?.grouping.groups[0];
  const reference = isCurrent ? usedReference : (design.reference ?? usedReference);
  const isOffered = (label: string) =>
    !last || last.offered.includes(label) || label === reference || label === design.test;
  const offered = labels.filter(isOffered);
  const tests = offered.filter((label) => label !== reference);
  const test = design.test ?? (tests.length === 1 ? tests[0] : undefined);
  return { offered, reference, tests, test };
}

export function ComparisonSettings({ spec: { design }, study }: Props) {
  const columns = study.columns
    .filter(({ groups }) => groups.length > 1)
    .sort((a, b) => Number(b.can_group) - Number(a.can_group));
  const column = columns.find(({ name }) => name === design.group);
  const { offered, reference, tests, test } = groupsOf(
    design,
    column?.groups.map(({ label }) => label) ?? [],
  );
  return (
    <fieldset>
      <legend>Comparison</legend>
      <Select
        label="Groups from"
        value={design.group ?? ""}
        options={plainOptions(columns.map(({ name }) => name))}
        onChange={chooseGrouping}
      />
      <Select<Tested>
        label="Test group"
        value={{ test, allPairs: design.allPairs && !test }}
        options={[
          ...(tests.length > 1 ? SEVERAL : []),
          ...tests.map((test): Option<Tested> => [{ test, allPairs: false }, test]),
        ]}
        onChange={(tested) => changeDesign({ ...tested, reference })}
      />
      <Select
        label="Reference group"
        value={reference}
        options={plainOptions(offered)}
        onChange={(next) => changeDesign({ reference: next, test: next === test ? reference : test })}
      />
      <LabelledFields listed={listedIn("Comparison")} />
    </fieldset>
  );
}
