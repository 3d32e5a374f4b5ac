// The core's answer to a request, in a form that can cross between threads.

import type { Exhibit, PackedPlan } from "../../pkg/hlebox";

/** It has either an exhibit, or a job to gather and the works that the job's steps run on. */
export interface Plan {
  exhibit?: Exhibit;
  job?: Uint8Array;
  works: Uint8Array[];
}

/** Takes the parts out of the core's plan, and frees it. */
export function takePlan(packed: PackedPlan): Plan {
  const { exhibit, job, works } = packed;
  packed.free();
  return { exhibit, job, works };
}
