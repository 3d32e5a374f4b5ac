// The jobs that are running, and what went wrong last.

import { signal } from "@preact/signals";
import { compiled } from "../engine/core";
import { crashOf, isCancellation, isRefusal } from "../engine/crash";
import type { Job } from "../engine/jobs";
import { stopBusyWorkers } from "../engine/pool";

interface Progress {
  label: string;
  fraction?: number;
}

export const activity = signal<Progress | undefined>(undefined);
export const problems = signal<string[]>([]);

/** A job for each purpose, such as the analysis or a simulation. */
const running = new Map<string, { control: AbortController; progress?: Progress }>();

function showProgress(): void {
  activity.value = [...running.values()].find(({ progress }) => progress)?.progress;
}

/** Whether the core can be called. */
export const isReady = signal(false);

compiled.then(
  () => {
    isReady.value = true;
  },
  () => {
    problems.value = [
      "This browser cannot run hlebox. It needs WebAssembly with SIMD: use a current Chrome, Edge, Firefox or Safari.",
    ];
  },
);

/** Runs a job in place of the last one for its purpose, whose late results are then never shown. */
export async function perform(work: (job: Job) => Promise<void>, purpose = "analysis"): Promise<void> {
  abandon(purpose);
  const own: { control: AbortController; progress?: Progress } = { control: new AbortController() };
  running.set(purpose, own);
  const report: Job["report"] = (label, fraction) => {
    own.progress = { label, fraction };
    showProgress();
  };
  try {
    await compiled;
    await work({ signal: own.control.signal, report });
  } catch (error) {
    if (!own.control.signal.aborted && !isCancellation(error))
      problems.value = [(isRefusal(error) ? error : crashOf(error)).message];
    own.control.abort();
  } finally {
    if (running.get(purpose) === own) running.delete(purpose);
    showProgress();
  }
}

export function abandon(purpose: string): void {
  running.get(purpose)?.control.abort();
}

export function cancel(): void {
  for (const purpose of running.keys()) abandon(purpose);
  stopBusyWorkers();
}
