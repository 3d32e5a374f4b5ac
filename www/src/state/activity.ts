// The one job that is running, and what went wrong last.

import { signal } from "@preact/signals";
import { compiled } from "../engine/core";
import type { Job } from "../engine/jobs";
import { Crash, stopBusyWorkers } from "../engine/pool";

export const activity = signal<{ label: string; fraction?: number } | undefined>(undefined);
export const problems = signal<string[]>([]);

const CRASHED =
  "The computation stopped, most likely because the browser ran out of memory. Your files and settings are " +
  "still here. Try a smaller table or a coarser rank, or use the hlebox command for very large tables.";

let current: AbortController | undefined;

compiled.catch(() => {
  problems.value = [
    "This browser cannot run hlebox. It needs WebAssembly with SIMD: use a current Chrome, Edge, Firefox or Safari.",
  ];
});

/** Runs a job in place of the last one, whose late results are then never shown. */
export async function perform(work: (job: Job) => Promise<void>): Promise<void> {
  current?.abort();
  const own = new AbortController();
  current = own;
  const report: Job["report"] = (label, fraction) => {
    if (current === own) activity.value = { label, fraction };
  };
  try {
    await compiled;
    await work({ signal: own.signal, report });
  } catch (error) {
    if (!own.signal.aborted) problems.value = [error instanceof Crash ? CRASHED : (error as Error).message];
    own.abort();
  } finally {
    if (current === own) {
      current = undefined;
      activity.value = undefined;
    }
  }
}

export function cancel(): void {
  current?.abort();
  stopBusyWorkers();
}
