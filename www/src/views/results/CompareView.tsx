import type { Contrast, Results } from "../../engine/core";
import type { Session } from "../../state/analysis";
import { rediscover, rediscovery } from "../../state/rediscovery";
import { changeViews, settings, switched } from "../../state/settings";
import { JobExhibit } from "../charts/ExhibitView";
import { RequestedExhibit } from "../charts/RequestedExhibit";
import { Check, SizesField } from "../parts/controls";
import { ViewField } from "../settings/SettingField";

interface Props {
  results: Results;
  session: Session;
  contrast: Contrast;
}

export function CompareView({ results, session, contrast }: Props) {
  const { views } = settings.value;
  const offers = results.offers({ spec: session.spec, views });
  const contenders = offers.filter(({ isChosen }) => isChosen).map(({ contender }) => contender);
  const subsets = { contenders, sizes: views.subsetSizes, runs: views.subsetRuns };
  return (
    <>
      <RequestedExhibit
        title="Where the methods agree"
        session={session}
        request={{ comparison: { contrast, contenders } }}
        options={{ survivesCrashes: true }}
      >
        <fieldset class="rules" aria-label="Rules to compare">
          {offers.map(({ id, label, isChosen }) => (
            <Check
              key={id}
              label={label}
              checked={isChosen}
              onChange={(isOn) => changeViews({ contenders: switched(views.contenders, id, isOn) })}
            />
          ))}
        </fieldset>
      </RequestedExhibit>
      <JobExhibit isForManuscript title="Rediscovery" outcome={rediscovery.value}>
        <p class="hint">
          Would a smaller study have found the same markers? Each rule ticked above is run again on random
          subsets. The results table then shows how often each marker came back.
        </p>
        <div class="controls">
          <SizesField
            label="Sizes of each group"
            placeholder="Automatic"
            value={views.subsetSizes}
            onChange={(subsetSizes) => changeViews({ subsetSizes })}
          />
          <ViewField name="subset-runs" label="Subsets at each size" />
          <button type="button" class="primary" onClick={() => rediscover(session, contrast, subsets)}>
            Run rediscovery
          </button>
        </div>
      </JobExhibit>
    </>
  );
}
