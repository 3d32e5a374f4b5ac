import type { StudySummary } from "../../engine/core";
import { changeRecipe } from "../../state/analysis";
import { Chips } from "../parts/Chips";
import { plainOptions } from "../parts/controls";

/** A longer menu would make every change of settings slow. */
const MOST_OFFERED = 2000;

export function Excluded({ excluded, study }: { excluded: string[]; study: StudySummary }) {
  return (
    <div class="excluded">
      <Chips
        label="Samples left out"
        chosen={excluded}
        options={plainOptions(study.sample_ids.slice(0, MOST_OFFERED))}
        onChange={(excluded) => changeRecipe({ excluded })}
      />
    </div>
  );
}
