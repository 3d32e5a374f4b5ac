import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Scale } from "../../engine/core";
import { withStudy } from "../../engine/jobs";
import { perform } from "../../state/activity";
import { changeRecipe, changeSpec, type Session, session, summary } from "../../state/analysis";
import { useJob } from "../../state/job";
import { Check, NumberField, type Option, plainOptions, Select, TextField } from "../parts/controls";
import { type Pickable, Picker } from "../parts/Picker";
import { SeedField } from "../parts/SeedField";
import type { Props } from "./Settings";

const SCALES: Option<Scale>[] = [
  ["tss", "Share of the sample (TSS)"],
  ["clr", "Centred log ratio (CLR)"],
  ["alr", "Log ratio to a feature (ALR)"],
  ["reference", "Ratio to a feature or spike-in"],
  ["load", "Share times measured load"],
  ["none", "As given"],
];

/** A scale that needs a feature or a column starts with the likeliest, which its own control then shows. */
function chooseScale(scale: Scale, { spec, study }: Props): void {
  const { denominator, load } = spec.recipe;
  if (scale === "load") {
    changeRecipe({ scale, load: load ?? study.columns.find(({ is_load }) => is_load)?.name });
  } else if ((scale === "alr" || scale === "reference") && !denominator) {
    void perform(async (job) => {
      job.report("Preparing the table");
      const [best] = await withStudy((session.value as Session).inputs, job, (api) =>
        api.denominators(spec, 1),
      );
      changeRecipe({ scale, denominator: best?.name });
    });
  } else {
    changeRecipe({ scale });
  }
}

function Denominator({ spec }: Props) {
  const { inputs } = session.value as Session;
  const { denominator, rank, scale, spike } = spec.recipe;
  const { value: features } = useJob("denominators", [inputs, rank], (job) =>
    withStudy(inputs, job, (api) => api.denominators(spec)),
  );
  const options = useMemo(
    () => (features ?? []).map(({ name, label }): Pickable<string> => [name, label, name]),
    [features],
  );
  return (
    <>
      <Picker
        label="Reference feature"
        current={options.find(([name]) => name === denominator)?.[1] ?? denominator}
        placeholder="Choose…"
        options={options}
        onPick={(denominator) => changeRecipe({ denominator })}
      />
      {scale === "reference" && (
        <TextField
          label="Its known abundance"
          hint="For a spike-in: a number, or a column's name."
          value={spike ?? ""}
          onChange={(text) => changeRecipe({ spike: text.trim() || undefined })}
        />
      )}
    </>
  );
}

function Scaling({ spec, study }: Props) {
  const { rarefy, scale, load, calibrate } = spec.recipe;
  const numeric = study.columns.filter(({ numeric }) => numeric).map(({ name }) => name);
  const groups = study.columns.find(({ name }) => name === spec.recipe.group)?.groups ?? [];
  const depth =
    typeof rarefy === "object" ? rarefy.depth : Math.max(1, Math.min(...groups.map(({ depth }) => depth[0])));
  return (
    <>
      <Select
        label="Scale"
        lesson="reference"
        value={scale ?? summary.value?.scale ?? "tss"}
        options={SCALES.filter(([own]) => own !== "load" || numeric.length > 0)}
        onChange={(next) => chooseScale(next, { spec, study })}
      />
      {(scale === "alr" || scale === "reference") && <Denominator spec={spec} study={study} />}
      {scale === "load" && (
        <Select
          label="Load from"
          value={load}
          options={plainOptions(numeric)}
          onChange={(load) => changeRecipe({ load })}
        />
      )}
      {study.has_bias && (
        <Check label="Calibrate" checked={calibrate} onChange={(calibrate) => changeRecipe({ calibrate })} />
      )}
      <Select
        label="Equalise depth"
        lesson="zeros"
        value={rarefy}
        options={[
          ["auto", "If the groups differ in it"],
          ["none", "Never"],
          ...(study.kind === "counts" ? [[{ depth }, "Rarefy to a set depth"] as const] : []),
        ]}
        onChange={(rarefy) => changeRecipe({ rarefy })}
      />
      {typeof rarefy === "object" && (
        <NumberField
          label="Reads a sample"
          value={depth}
          min={1}
          step={1}
          onChange={(depth) => changeRecipe({ rarefy: { depth } })}
        />
      )}
    </>
  );
}

export function ValueSettings({ spec, study }: Props) {
  const { scale = "tss", rarefy } = spec.recipe;
  const [isOpen, setOpen] = useState(false);
  const isUnusual = scale !== "tss" || rarefy !== "auto" || study.has_bias;
  useLayoutEffect(() => {
    if (isUnusual) setOpen(true);
  }, [isUnusual]);
  return (
    <details class="advanced" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Scale, depth and seed</summary>
      <fieldset aria-label="Values">
        {spec.method === "hle" ? (
          <Scaling spec={spec} study={study} />
        ) : (
          <p class="hint">A model takes the raw counts.</p>
        )}
        <SeedField value={spec.seed} onChange={(seed) => changeSpec({ seed })} />
      </fieldset>
    </details>
  );
}
