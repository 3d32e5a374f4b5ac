import { defaultSettings, type Spec, type StudySummary, withPaperSettings } from "../../engine/core";
import { changeSpec } from "../../state/analysis";
import { ComparisonSettings } from "./ComparisonSettings";
import { DesignSettings } from "./DesignSettings";
import { FeatureSettings } from "./FeatureSettings";
import { MethodSettings } from "./MethodSettings";
import { ValueSettings } from "./ValueSettings";

const startsOpen = matchMedia("(min-width: 900px)").matches;

export interface Props {
  spec: Spec;
  study: StudySummary;
}

export function Settings(props: Props) {
  const { spec } = props;
  const reset = () => changeSpec({ ...defaultSettings().spec, method: spec.method, design: spec.design });
  return (
    <details class="card settings" open={startsOpen}>
      <summary>Settings</summary>
      <ComparisonSettings {...props} />
      <MethodSettings {...props} />
      <DesignSettings {...props} />
      <FeatureSettings {...props} />
      <ValueSettings {...props} />
      <div class="presets">
        <button
          type="button"
          title="Markers by their interval, half of the samples present, classified features only, no rarefying"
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
