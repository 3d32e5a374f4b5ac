import { changePreparation } from "../../state/analysis";
import { NumberField, Select } from "../parts/controls";
import { rankName } from "../parts/words";
import { LabelledFields, listedIn, SettingField } from "./SettingField";
import type { Props } from "./Settings";

export function FeatureSettings({ spec: { preparation }, study }: Props) {
  const listed = listedIn("Features");
  const isDefault = (rank: string) => study.default_ranks.length === 1 && study.default_ranks[0] === rank;
  const asGiven = study.default_ranks.length > 1 ? "All ranks" : "As in the table";
  const ranks = study.ranks.filter((rank) => !isDefault(rank) || rank === preparation.rank);
  return (
    <fieldset>
      <legend>Features</legend>
      {listed.has("rank") && ranks.length > 0 && (
        <Select
          label="Rank"
          value={preparation.rank}
          options={[[undefined, asGiven], ...ranks.map((rank) => [rank, rankName(rank)] as const)]}
          onChange={(rank) => changePreparation({ rank })}
        />
      )}
      {study.stacked && <SettingField label="Fit all ranks together" control={listed.get("joint-ranks")} />}
      {listed.has("min-prevalence") && (
        <NumberField
          label="Present in at least"
          value={Number((preparation.minPrevalence * 100).toPrecision(10))}
          min={0}
          max={100}
          onChange={(percent) => changePreparation({ minPrevalence: percent / 100 })}
        >
          <span class="hint">% of samples</span>
        </NumberField>
      )}
      <LabelledFields listed={listed} />
    </fieldset>
  );
}
