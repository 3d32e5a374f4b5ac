// Asking the core for a view of the study.

import type { Exhibit, Request } from "../engine/core";
import { type Job, withStudy } from "../engine/jobs";
import { type ExhibitOptions, runToExhibit } from "../engine/scheduler";
import type { Session } from "./analysis";

/** Makes the work that answers a request, and shows the exhibit as it fills in. */
export function answering({ inputs, spec }: Session, request: Request, options?: ExhibitOptions) {
  return async (job: Job, show: (exhibit: Exhibit) => void): Promise<Exhibit> => {
    job.report("Preparing the table");
    const plan = await withStudy(inputs, job, (api) => api.request(spec, request));
    return runToExhibit(plan, job, show, options);
  };
}
