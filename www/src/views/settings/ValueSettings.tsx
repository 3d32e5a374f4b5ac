import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Control, controls, methodFacts, type StudySummary, withSetting } from "../../engine/core";
import { withStudy } from "../../engine/jobs";
import { perform } from "../../state/activity";
import {
  changePreparation,
  changeSettings,
  changeSpec,
  type Session,
  session,
  summary,
} from "../../state/analysis";
import { useJob } from "../../state/job";
import { settings } from "../../state/settings";
import { Check, NumberField, plainOptions, Select } from "../parts/controls";
import { type Pickable, Picker } from "../parts/Picker";
import { SeedField } from "../parts/SeedField";
import { alternativesOf, LabelledFields, type Listed, listedIn, SettingField } from "./SettingField";
import type { Props } from "./Settings";

/** A scale that needs a feature or a column starts with the likeliest, which its own control then shows. */
function chooseScale(word: string, study: StudySummary): void {
  const next = withSetting(settings.value, "scale", [word]);
  const { scale } = next.spec.preparation;
  const lacks = (wanted: string) =>
    controls(next, "Values").some(({ name, words }) => name === wanted && words.length === 0);
  if (lacks("load")) {
    changePreparation({ scale, load: study.columns.find(({ is_load }) => is_load)?.name });
  } else if (lacks("denominator")) {
    const { inputs, spec } = session.value as Session;
    void perform(async (job) => {
      job.report("Preparing the table");
      const [best] = await withStudy(inputs, job, (api) => api.denominators(spec, 1));
      changePreparation({ scale, denominator: best?.name });
    });
  } else {
    changeSettings(next);
  }
}

function Denominator({ spec }: Pick<Props, "spec">) {
  const { inputs } = session.value as Session;
  const { denominator, rank } = spec.preparation;
  const { value: features } = useJob("denominators", [inputs, rank], (job) =>
    withStudy(inputs, job, (api) => api.denominators(spec)),
  );
  const options = useMemo(
    () => (features ?? []).map(({ name, label }): Pickable<string> => [name, label, name]),
    [features],
  );
  return (
    <Picker
      label="Reference feature"
      current={options.find(([name]) => name === denominator)?.[1] ?? denominator}
      placeholder="Choose…"
      options={options}
      onPick={(denominator) => changePreparation({ denominator })}
    />
  );
}

function Scaling({ spec, study, listed }: Props & { listed: Listed }) {
  const { scale, load } = spec.preparation;
  const numeric = study.columns.filter(({ numeric }) => numeric).map(({ name }) => name);
  const scales = alternativesOf(listed.get("scale") as Control);
  return (
    <>
      <Select<string | undefined>
        label="Scale"
        lesson="reference"
        value={scale ?? summary.value?.scale}
        options={scales.filter(([word]) => word !== "load" || numeric.length > 0)}
        onChange={(word) => word && chooseScale(word, study)}
      />
      {listed.has("denominator") && <Denominator spec={spec} />}
      <SettingField
        label="Its known abundance"
        hint="For a spike-in: a number, or a column's name."
        control={listed.get("spike")}
      />
      {listed.has("load") && (
        <Select
          label="Load from"
          value={load}
          options={plainOptions(numeric)}
          onChange={(load) => changePreparation({ load })}
        />
      )}
    </>
  );
}

/** These also govern the Overview, so they are offered under every method. */
function CalibrationAndDepth({ spec, study }: Props) {
  const { rarefy, calibrate } = spec.preparation;
  const groups = study.columns.find(({ name }) => name === spec.design.group)?.groups ?? [];
  const shallowest = Math.max(1, Math.min(...groups.map(({ depth }) => depth[0])));
  const depth = typeof rarefy === "object" ? rarefy.depth : shallowest;
  return (
    <>
      {study.has_bias && (
        <Check
          label="Calibrate"
          checked={calibrate}
          onChange={(calibrate) => changePreparation({ calibrate })}
        />
      )}
      <Select
        label="Equalise depth"
        lesson="zeros"
        value={rarefy}
        options={[
          ["auto", "Match, if groups differ"],
          ["common", "One depth, if groups differ"],
          ["none", "Never"],
          ...(study.kind === "counts" ? [[{ depth }, "Rarefy to a set depth"] as const] : []),
        ]}
        onChange={(rarefy) => changePreparation({ rarefy })}
      />
      {typeof rarefy === "object" && (
        <NumberField
          label="Reads a sample"
          value={depth}
          min={1}
          step={1}
          onChange={(depth) => changePreparation({ rarefy: { depth } })}
        />
      )}
    </>
  );
}

export function ValueSettings({ spec, study }: Props) {
  const listed = listedIn("Values");
  const { scale = "tss", rarefy } = spec.preparation;
  const [isOpen, setOpen] = useState(false);
  const isUnusual = scale !== "tss" || rarefy !== "auto" || study.has_bias;
  useLayoutEffect(() => {
    if (isUnusual) setOpen(true);
  }, [isUnusual]);
  return (
    <details class="advanced" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Scale, depth and seed</summary>
      <fieldset aria-label="Values">
        {listed.has("scale") ? (
          <Scaling spec={spec} study={study} listed={listed} />
        ) : (
          <p class="hint">
            {methodFacts(spec).name} takes the raw counts.{" "}
            {study.has_bias ? "Calibration and depth still apply" : "Depth still applies"} to the Overview.
          </p>
        )}
        <CalibrationAndDepth spec={spec} study={study} />
        <SeedField value={spec.seed} onChange={(seed) => changeSpec({ seed })} />
        <LabelledFields listed={listed} />
      </fieldset>
    </details>
  );
}
