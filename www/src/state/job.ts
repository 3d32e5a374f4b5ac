// Jobs whose outcome a view shows.

import { type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { isRefusal } from "../engine/crash";
import type { Job } from "../engine/jobs";
import { abandon, perform } from "./activity";

export interface Outcome<T> {
  value?: T;
  refusal?: string;
  /** What is on show belongs to earlier inputs. */
  isStale: boolean;
  /** It was cancelled, or its worker crashed. */
  isStopped?: boolean;
  retry?(): void;
}

/** It may show partial values on its way. */
type Work<T> = (job: Job, show: (value: T) => void) => Promise<T>;

export const noOutcome = <T>() => signal<Outcome<T>>({ isStale: false });

/** Runs the work in place of the last for its purpose, and keeps `outcome` up to date. */
export function start<T>(purpose: string, outcome: Signal<Outcome<T>>, work: Work<T>): void {
  const retry = () => start(purpose, outcome, work);
  outcome.value = { value: outcome.peek().value, isStale: true, retry };
  const update = (next: Outcome<T>) => {
    if (outcome.peek().retry === retry) outcome.value = { ...next, retry };
  };
  void perform(async (job) => {
    const show = (value: T) => job.signal.aborted || update({ value, isStale: false });
    try {
      show(await work(job, show));
    } catch (error) {
      const isStopped = job.signal.aborted || !isRefusal(error);
      update(
        isStopped ? { ...outcome.peek(), isStopped } : { refusal: (error as Error).message, isStale: false },
      );
      if (isStopped) throw error;
    }
  }, purpose);
}

/** Runs the work while the view is on show, and again whenever an input changes. */
export function useJob<T>(purpose: string, inputs: unknown[], work: Work<T>): Outcome<T> {
  const outcome = useMemo(noOutcome<T>, []);
  useLayoutEffect(() => {
    start(purpose, outcome, work);
    return () => abandon(purpose);
  }, inputs);
  return outcome.value;
}
