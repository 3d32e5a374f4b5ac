// Several methods on the contrast that is on show.

import { computed, effect } from "@preact/signals";
import {
  type Caller,
  Comparison,
  type Exhibit,
  type Method,
  type Results,
  type Spec,
  type Subsets,
} from "../engine/core";
import { crashOf, isCancellation, isRefusal } from "../engine/crash";
import { conduct } from "../engine/experiments";
import { analyze, type Job, withStudy } from "../engine/jobs";
import { abandon } from "./activity";
import { analysed, results, type Session, showContrast, summary, throughShown } from "./analysis";
import { noOutcome, start } from "./job";

/** Through the contrast on show. The caller frees them. */
async function resultsBy(method: Method, session: Session, job: Job): Promise<Results> {
  const shown = results.peek();
  if (shown && analysed.peek() === session && method === session.spec.method) return throughShown(shown);
  const all = (await analyze(session.inputs, { ...session.spec, method }, job)).results;
  const seen = throughShown(all);
  all.free();
  return seen;
}

export async function compare(
  session: Session,
  callers: Caller[],
  job: Job,
  show: (exhibit: Exhibit) => void,
): Promise<Exhibit> {
  const comparison = new Comparison();
  try {
    for (const method of new Set(callers.map((caller) => caller.method))) {
      let seen: Results | undefined;
      try {
        seen = await resultsBy(method, session, job);
        for (const caller of callers.filter((own) => own.method === method)) comparison.add(caller, seen);
        show(comparison.exhibit());
      } catch (error) {
        if (job.signal.aborted || isCancellation(error)) throw error;
        // A worker that crashed has been replaced, so the other methods can still be compared.
        comparison.passOver((isRefusal(error) ? error : crashOf(error)).message);
      } finally {
        seen?.free();
      }
    }
    return comparison.exhibit();
  } finally {
    comparison.free();
  }
}

export const rediscovery = noOutcome<Exhibit>();

const contrastKey = computed(() => JSON.stringify(summary.value?.contrast));

/** The settings of the contrast on show, as an analysis of its two groups alone. */
function twoGroupSpec(spec: Spec): Spec {
  const { test, reference } = summary.peek()?.contrast ?? spec.recipe;
  return { ...spec, recipe: { ...spec.recipe, test, reference, allPairs: false } };
}

export function rediscover({ inputs, spec }: Session, subsets: Subsets): void {
  start("rediscovery", rediscovery, async (job, show) => {
    job.report("Preparing the table");
    const packed = await withStudy(inputs, job, (api) => api.rediscovery(twoGroupSpec(spec), subsets));
    return conduct(packed, "Analysing subsets", job, show, {
      finish(running) {
        if (!results.value || !summary.value) return;
        running.shareRates(results.value);
        showContrast(summary.value.contrast);
      },
    });
  });
}

// A rediscovery belongs to one contrast of one analysis.
effect(() => {
  void [analysed.value, contrastKey.value];
  abandon("rediscovery");
  rediscovery.value = { isStale: false };
});
