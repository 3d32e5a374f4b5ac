// A job that a view runs for as long as it is on show.

import { useEffect, useState } from "preact/hooks";
import type { Job } from "../engine/jobs";
import { Crash } from "../engine/pool";
import { abandon, perform } from "./activity";

export interface Outcome<T> {
  value?: T;
  refusal?: string;
  /** What is on show belongs to earlier inputs. */
  isStale: boolean;
  /** It was cancelled, or its worker crashed. */
  isStopped: boolean;
  retry(): void;
}

/** Runs the work again whenever an input changes. It may show partial values on its way. */
export function useJob<T>(
  purpose: string,
  inputs: unknown[],
  work: (job: Job, show: (value: T) => void) => Promise<T>,
): Outcome<T> {
  const [state, setState] = useState<{ value?: T; refusal?: string; from?: unknown[]; isStopped?: boolean }>(
    {},
  );
  const [tries, setTries] = useState(0);
  useEffect(() => {
    let isWanted = true;
    setState((last) => ({ ...last, isStopped: false }));
    void perform(async (job) => {
      const show = (value: T) => job.signal.aborted || setState({ value, from: inputs });
      try {
        show(await work(job, show));
      } catch (error) {
        if (!job.signal.aborted && !(error instanceof Crash))
          return setState({ refusal: (error as Error).message, from: inputs });
        if (isWanted) setState((last) => ({ ...last, isStopped: true }));
        throw error;
      }
    }, purpose);
    return () => {
      isWanted = false;
      abandon(purpose);
    };
  }, [...inputs, tries]);
  const { value, refusal, from, isStopped = false } = state;
  const isStale = !from?.every((input, index) => input === inputs[index]);
  return { value, refusal, isStale, isStopped, retry: () => setTries(tries + 1) };
}
