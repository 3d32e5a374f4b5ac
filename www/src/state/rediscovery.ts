// Rediscovery in subsets. It runs only when it is asked for, and its outcome outlasts a visit to another view.

import { computed, effect } from "@preact/signals";
import type { Contrast, Exhibit, Gathering, Subsets } from "../engine/core";
import { abandon } from "./activity";
import { analysed, refreshResults, results, type Session, summary } from "./analysis";
import { noOutcome, start } from "./job";
import { answering } from "./requests";

export const rediscovery = noOutcome<Exhibit>();

/** Gives the results table its columns of how often each marker came back. */
function shareRates(gathering: Gathering): void {
  if (!results.value) return;
  gathering.shareRates(results.value);
  refreshResults();
}

export function rediscover(session: Session, contrast: Contrast, subsets: Subsets): void {
  const work = answering(session, { rediscovery: { contrast, subsets } }, { onFinish: shareRates });
  start("rediscovery", rediscovery, work);
}

const contrastKey = computed(() => JSON.stringify(summary.value?.contrast));

// A rediscovery belongs to one contrast of one analysis.
effect(() => {
  void [analysed.value, contrastKey.value];
  abandon("rediscovery");
  rediscovery.value = { isStale: false };
});
