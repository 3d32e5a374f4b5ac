import type { Adjustment, Method, ModelSettings } from "../../engine/core";
import { changeModel, changeRecipe, changeSpec, summary } from "../../state/analysis";
import { Check, NumberField, type Option, plainOptions, Select } from "../parts/controls";
import type { Props } from "./Settings";

const METHODS: Option<Method>[] = [
  ["hle", "HLE-CI"],
  ["ancombc2", "ANCOM-BC2"],
  ["linda", "LinDA"],
  ["aldex2", "ALDEx2"],
];
const LEVELS: Option<number>[] = [
  [0.8, "80%"],
  [0.9, "90%"],
  [0.95, "95%"],
  [0.99, "99%"],
  [0.999, "99.9%"],
  [0.9999, "99.99%"],
];
const ADJUSTMENTS: Option<Adjustment>[] = [
  ["holm", "Holm"],
  ["bh", "Benjamini-Hochberg"],
  ["none", "None"],
];

export function MethodSettings({ spec, study }: Props) {
  const { method, model } = spec;
  return (
    <fieldset>
      <legend>Method</legend>
      <Select
        label="Markers by"
        value={method}
        options={METHODS}
        onChange={(method) => changeSpec({ method })}
      />
      <Select
        label="Confidence level"
        lesson="pairs"
        value={spec.confidence}
        options={LEVELS}
        onChange={(confidence) => changeSpec({ confidence })}
      />
      {method !== "hle" && (
        <Select
          label="Adjustment"
          value={model.adjustment ?? summary.value?.adjustment}
          options={ADJUSTMENTS}
          onChange={(adjustment) => changeModel({ adjustment })}
        />
      )}
      {method === "ancombc2" && <Ancombc2 {...model} />}
      {method === "linda" && <Linda {...model} />}
      {method === "aldex2" && <Aldex2 spec={spec} study={study} />}
      {method !== "hle" && study.stacked && (
        <Check
          label="Fit all ranks together"
          checked={model.jointRanks}
          onChange={(jointRanks) => changeModel({ jointRanks })}
        />
      )}
    </fieldset>
  );
}

function Ancombc2({ sensitivity, structuralZeros }: ModelSettings) {
  return (
    <>
      <Select
        label="Sensitivity check"
        value={sensitivity}
        options={[
          ["replace", "As version 2.8"],
          ["refit", "As version 2.10"],
          ["off", "Off"],
        ]}
        onChange={(sensitivity) => changeModel({ sensitivity })}
      />
      <Select
        label="Structural zeros"
        value={structuralZeros}
        options={[
          ["off", "Off"],
          ["absent", "Absent from a group"],
          ["bound", "Nearly absent too"],
        ]}
        onChange={(structuralZeros) => changeModel({ structuralZeros })}
      />
    </>
  );
}

function Linda({ zeros, winsorise }: ModelSettings) {
  return (
    <>
      <Select
        label="Zeros"
        value={zeros}
        options={[
          ["adaptive", "Adaptive"],
          ["pseudo", "Add 0.5"],
          ["impute", "Impute by depth"],
        ]}
        onChange={(zeros) => changeModel({ zeros })}
      />
      <Check label="Winsorise" checked={winsorise} onChange={(winsorise) => changeModel({ winsorise })} />
    </>
  );
}

function Aldex2({ spec: { model, recipe }, study }: Props) {
  const loads = plainOptions(study.columns.filter(({ numeric }) => numeric).map(({ name }) => name));
  return (
    <>
      {loads.length > 0 && (
        <Select<string | undefined>
          label="Scale from"
          value={recipe.scale === "load" ? recipe.load : undefined}
          options={[[undefined, "The CLR"], ...loads]}
          onChange={(load) => changeRecipe({ load, scale: load === undefined ? undefined : "load" })}
        />
      )}
      <NumberField
        label="Scale uncertainty (gamma)"
        hint="Its authors suggest 0.5."
        value={model.gamma}
        min={0}
        max={10}
        onChange={(gamma) => changeModel({ gamma })}
      />
      <NumberField
        label="Monte Carlo instances"
        value={model.instances}
        min={1}
        max={2048}
        step={1}
        onChange={(instances) => changeModel({ instances })}
      />
    </>
  );
}
