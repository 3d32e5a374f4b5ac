import { defaultSpec, type Spec, type StudySummary, withPaperSettings } from "../../engine/core";
import { changeRecipe, changeSpec, chooseGrouping } from "../../state/analysis";
import { Check, NumberField, type Option, plainOptions, Select } from "../parts/controls";
import { rankName } from "../parts/words";
import { DesignSettings } from "./DesignSettings";
import { MethodSettings } from "./MethodSettings";
import { ValueSettings } from "./ValueSettings";

type Tested = { test: string | undefined; allPairs: boolean };

const SEVERAL: Option<Tested>[] = [
  [{ test: undefined, allPairs: false }, "Each of the others"],
  [{ test: undefined, allPairs: true }, "All pairs of groups"],
];

const startsOpen = matchMedia("(min-width: 900px)").matches;

export interface Props {
  spec: Spec;
  study: StudySummary;
}

export function Settings({ spec, study }: Props) {
  const reset = () => {
    const { recipe, ...rest } = defaultSpec();
    const { group, reference, test, allPairs, subset, excluded, design } = spec.recipe;
    changeSpec({
      ...rest,
      method: spec.method,
      recipe: { ...recipe, group, reference, test, allPairs, subset, excluded, design },
    });
  };
  return (
    <details class="card settings" open={startsOpen}>
      <summary>Settings</summary>
      <Comparison spec={spec} study={study} />
      <MethodSettings spec={spec} study={study} />
      <DesignSettings spec={spec} study={study} />
      <Features spec={spec} study={study} />
      <ValueSettings spec={spec} study={study} />
      <div class="presets">
        <button
          type="button"
          title="Half of the samples present, classified features only, no rarefying"
          onClick={() => changeSpec(withPaperSettings(spec))}
        >
          The paper's settings
        </button>
        <button type="button" onClick={reset}>
          Defaults
        </button>
      </div>
    </details>
  );
}

function Comparison({ spec, study }: Props) {
  const { recipe } = spec;
  const columns = study.columns
    .filter(({ groups }) => groups.length > 1)
    .sort((a, b) => Number(b.can_group) - Number(a.can_group));
  const column = columns.find(({ name }) => name === recipe.group);
  const labels = column?.groups.map(({ label }) => label) ?? [];
  const reference = recipe.reference ?? column?.default_reference;
  const tests = labels.filter((label) => label !== reference);
  const test = recipe.test ?? (tests.length === 1 ? tests[0] : undefined);
  return (
    <fieldset>
      <legend>Comparison</legend>
      <Select
        label="Groups from"
        value={recipe.group ?? ""}
        options={plainOptions(columns.map(({ name }) => name))}
        onChange={chooseGrouping}
      />
      <Select<Tested>
        label="Test group"
        value={{ test, allPairs: recipe.allPairs && !test }}
        options={[
          ...(tests.length > 1 ? SEVERAL : []),
          ...tests.map((test): Option<Tested> => [{ test, allPairs: false }, test]),
        ]}
        onChange={(tested) => changeRecipe({ ...tested, reference })}
      />
      <Select
        label="Reference group"
        value={reference}
        options={plainOptions(labels)}
        onChange={(next) => changeRecipe({ reference: next, test: next === test ? reference : test })}
      />
    </fieldset>
  );
}

function Features({ spec: { recipe }, study }: Props) {
  const isDefault = (rank: string) => study.default_ranks.length === 1 && study.default_ranks[0] === rank;
  const asGiven = study.default_ranks.length > 1 ? "All ranks" : "As in the table";
  const ranks = study.ranks.filter((rank) => !isDefault(rank));
  return (
    <fieldset>
      <legend>Features</legend>
      {ranks.length > 0 && (
        <Select
          label="Rank"
          value={recipe.rank}
          options={[[undefined, asGiven], ...ranks.map((rank) => [rank, rankName(rank)] as const)]}
          onChange={(rank) => changeRecipe({ rank })}
        />
      )}
      <NumberField
        label="Present in at least"
        value={Number((recipe.minPrevalence * 100).toPrecision(10))}
        min={0}
        max={100}
        onChange={(percent) => changeRecipe({ minPrevalence: percent / 100 })}
      >
        <span class="hint">% of samples</span>
      </NumberField>
      <Check
        label="Drop unclassified"
        checked={recipe.dropUnclassified}
        onChange={(dropUnclassified) => changeRecipe({ dropUnclassified })}
      />
    </fieldset>
  );
}
