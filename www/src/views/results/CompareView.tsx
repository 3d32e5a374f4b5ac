import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { type Exhibit, offeredCallers, type Results } from "../../engine/core";
import type { Session } from "../../state/analysis";
import { compare, rediscover, rediscovery } from "../../state/comparison";
import { useJob } from "../../state/job";
import { JobExhibit } from "../charts/ExhibitView";
import { Check, NumberField, SizesField } from "../parts/controls";

/** The labels of the rules that are left out. ALDEx2 is slow enough to be asked for. */
const leftOut = signal(["ALDEx2, BH"]);

export function CompareView({
  results,
  session,
  contrast,
}: {
  results: Results;
  session: Session;
  contrast: string;
}) {
  const offered = offeredCallers(results);
  const callers = offered.filter(({ label }) => !leftOut.value.includes(label)).map(({ caller }) => caller);
  const outcome = useJob<Exhibit>("comparison", [session, contrast, JSON.stringify(callers)], (job, show) =>
    compare(session, callers, job, show),
  );
  const [sizes, setSizes] = useState<number[]>([]);
  const [runs, setRuns] = useState(50);
  return (
    <>
      <JobExhibit isForManuscript title="Where the methods agree" outcome={outcome}>
        <fieldset class="rules" aria-label="Rules to compare">
          {offered.map(({ label }) => (
            <Check
              key={label}
              label={label}
              checked={!leftOut.value.includes(label)}
              onChange={(isWanted) => {
                leftOut.value = isWanted
                  ? leftOut.value.filter((own) => own !== label)
                  : [...leftOut.value, label];
              }}
            />
          ))}
        </fieldset>
      </JobExhibit>
      <JobExhibit isForManuscript title="Rediscovery" outcome={rediscovery.value}>
        <p class="hint">
          Would a smaller study have found the same markers? Each rule ticked above is run again on random
          subsets. The results table then shows how often each marker came back.
        </p>
        <div class="controls">
          <SizesField label="Sizes of each group" placeholder="Automatic" value={sizes} onChange={setSizes} />
          <NumberField
            label="Subsets at each size"
            value={runs}
            min={1}
            max={1000}
            step={1}
            onChange={setRuns}
          />
          <button type="button" class="primary" onClick={() => rediscover(session, { callers, sizes, runs })}>
            Run rediscovery
          </button>
        </div>
      </JobExhibit>
    </>
  );
}
