// The jobs that are running, and what went wrong last.

import { signal } from "@preact/signals";
import { compiled } from "../engine/core";
import type { Job } from "../engine/jobs";
import { Crash, stopBusyWorkers } from "../engine/pool";

interface Progress {
  label: string;
  fraction?: number;
}

export const activity = signal<Progress | undefined>(undefined);
export const problems = signal<string[]>([]);

const CRASHED =
  "The computation stopped, most likely because the browser ran out of memory. Your files and settings are " +
  "still here. Try a smaller table or a coarser rank, or use the hlebox command for very large tables.";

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
    if (!own.control.signal.aborted && (error as Error).name !== "AbortError")
      problems.value = [error instanceof Crash ? CRASHED : (error as Error).message];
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
