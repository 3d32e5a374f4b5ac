// Experiments, spread over the pool piece by piece.

import { type Exhibit, Running } from "./core";
import type { Job } from "./jobs";
import { forEach } from "./pool";

const REDRAW_INTERVAL = 300;

/** The experiment that each worker has unpacked. */
const adopted = new WeakMap<object, Uint8Array>();

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} seconds`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} minutes` : `${Math.round(seconds / 3600)} hours`;
}

/** Shows the exhibit as it fills in. `finish` sees the finished experiment before it is freed. */
export async function conduct(
  packed: Uint8Array,
  label: string,
  job: Job,
  show: (exhibit: Exhibit) => void,
  finish?: (running: Running) => void,
): Promise<Exhibit> {
  const running = new Running(packed);
  const pieces = Array.from({ length: running.pieces() }, (_, piece) => piece);
  const started = performance.now();
  let [done, nextRedraw, isOpen] = [0, started, true];
  try {
    job.report(label, 0);
    await forEach(pieces, job.signal, async (api, piece) => {
      const isKnown = adopted.get(api) === packed;
      adopted.set(api, packed);
      const outcome = await api.runPiece(piece, isKnown ? undefined : packed);
      if (!isOpen || !outcome) return;
      running.add(piece, outcome);
      const now = performance.now();
      const left = ((now - started) / 1000) * (pieces.length / ++done - 1);
      if (now < nextRedraw) return;
      job.report(
        left > 5 && done > 4 ? `${label}, about ${duration(left)} left` : label,
        done / pieces.length,
      );
      show(running.exhibit());
      nextRedraw = now + Math.max(REDRAW_INTERVAL, 10 * (performance.now() - now));
    });
    finish?.(running);
    return running.exhibit();
  } finally {
    isOpen = false;
    running.free();
  }
}
