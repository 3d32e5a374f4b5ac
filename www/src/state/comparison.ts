// Several methods on the contrast that is on show.

import { computed, effect } from "@preact/signals";
import { type Caller, Comparison, type Exhibit, type Results, type Spec, type Subsets } from "../engine/core";
import { conduct } from "../engine/experiments";
import { analyze, type Job, withStudy } from "../engine/jobs";
import { isRefusal } from "../engine/pool";
import { abandon } from "./activity";
import { analysed, results, type Session, showContrast, summary, throughShown } from "./analysis";
import { noOutcome, start } from "./job";

export async function compare(
  { inputs, spec }: Session,
  callers: Caller[],
  job: Job,
  show: (exhibit: Exhibit) => void,
): Promise<Exhibit> {
  const comparison = new Comparison();
  try {
    for (const method of new Set(callers.map((caller) => caller.method))) {
      let seen: Results | undefined;
      try {
        const all = (await analyze(inputs, { ...spec, method }, job)).results;
        seen = throughShown(all);
        all.free();
        for (const caller of callers.filter((own) => own.method === method)) comparison.add(caller, seen);
        show(comparison.exhibit());
      } catch (error) {
        if (!isRefusal(error)) throw error;
        comparison.passOver(error.message);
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
export function twoGroupSpec(spec: Spec): Spec {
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
