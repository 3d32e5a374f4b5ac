import type { StudySummary } from "../../engine/core";
import { changeDesign } from "../../state/analysis";
import { Chips } from "../parts/Chips";
import { plainOptions } from "../parts/controls";

export function Excluded({ excluded, study }: { excluded: string[]; study: StudySummary }) {
  return (
    <div class="excluded">
      <Chips
        label="Samples left out"
        chosen={excluded}
        options={plainOptions(study.sample_ids)}
        onChange={(excluded) => changeDesign({ excluded })}
      />
    </div>
  );
}
