import { methodFacts } from "../../engine/core";
import { changeSpec, summary } from "../../state/analysis";
import { type Option, Select } from "../parts/controls";
import { LabelledFields, listedIn, SettingField } from "./SettingField";
import type { Props } from "./Settings";

const USUAL_LEVELS = [0.8, 0.9, 0.95, 0.99, 0.999, 0.9999];

export function MethodSettings({ spec }: Props) {
  const listed = listedIn("Method");
  // A saved analysis or a link can have any level, and the menu must then show it.
  const levels = [...new Set([...USUAL_LEVELS, spec.confidence])]
    .sort((a, b) => a - b)
    .map((level): Option<number> => [level, `${Number((100 * level).toPrecision(10))}%`]);
  const adjust = listed.get("adjust");
  // Until an adjustment is chosen, only the result knows which one the method took.
  const inUse = spec.adjustment ?? summary.value?.adjustment;
  return (
    <fieldset>
      <legend>Method</legend>
      <SettingField control={listed.get("method")} />
      {listed.has("confidence") && (
        <Select
          label="Confidence level"
          lesson="pairs"
          value={spec.confidence}
          options={levels}
          onChange={(confidence) => changeSpec({ confidence })}
        />
      )}
      {adjust && methodFacts(spec).isAdjusted && (
        <SettingField label="Adjustment" control={{ ...adjust, words: inUse ? [inUse] : [] }} />
      )}
      <LabelledFields listed={listed} placed="method" />
    </fieldset>
  );
}
