import type { Results } from "../../engine/core";
import { analyze, withStudy } from "../../engine/jobs";
import { type Session, summary, throughShown } from "../../state/analysis";
import { useJob } from "../../state/job";
import { JobExhibit } from "../charts/ExhibitView";

export function Efficiencies({ session: { inputs, spec } }: { session: Session }) {
  const outcome = useJob("efficiencies", [inputs, spec.confidence, spec.seed], (job) => {
    job.report("Fitting the efficiencies");
    return withStudy(inputs, job, (api) => api.efficiencies(spec.confidence, spec.seed));
  });
  return <JobExhibit isForManuscript title="Efficiencies" outcome={outcome} />;
}

export function BeforeAndAfter({ session }: { session: Session }) {
  const { inputs, spec } = session;
  const outcome = useJob("calibration", [session, JSON.stringify(summary.value?.contrast)], async (job) => {
    const sides: Results[] = [];
    try {
      for (const calibrate of [false, true]) {
        const { results } = await analyze(inputs, { ...spec, recipe: { ...spec.recipe, calibrate } }, job);
        sides.push(throughShown(results));
        results.free();
      }
      return (sides[1] as Results).afterCalibration(sides[0] as Results);
    } finally {
      for (const side of sides) side.free();
    }
  });
  return <JobExhibit isForManuscript title="Before and after calibration" outcome={outcome} />;
}
