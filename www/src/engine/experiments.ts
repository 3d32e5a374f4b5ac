// Experiments, spread over the pool piece by piece.

import type { Remote } from "comlink";
import { duration, type Exhibit, Running } from "./core";
import type { Job } from "./jobs";
import { forEach } from "./pool";
import type { WorkerApi } from "./worker";

const REDRAW_INTERVAL = 300;

/** The experiment that each worker has unpacked. */
const adopted = new WeakMap<object, Uint8Array | undefined>();

interface Options {
  /** Sees the finished experiment before it is freed. */
  finish?(running: Running): void;
  /** The pieces that are known already. It gains the others. */
  known?: Uint8Array[];
}

/** Shows the exhibit as it fills in. */
export async function conduct(
  [packed, light]: Uint8Array[],
  label: string,
  job: Job,
  show: (exhibit: Exhibit) => void,
  { finish, known = [] }: Options = {},
): Promise<Exhibit> {
  const running = new Running(light as Uint8Array);
  const pieces = Array.from({ length: running.pieces() }, (_, piece) => piece);
  const started = performance.now();
  let [done, nextRedraw, isOpen] = [0, started, true];
  const runPiece = (api: Remote<WorkerApi>, piece: number) => {
    const isAdopted = adopted.get(api) === packed;
    adopted.set(api, packed);
    return api.runPiece(piece, isAdopted ? undefined : packed);
  };
  try {
    job.report(label, 0);
    await forEach(pieces, job.signal, async (api, piece) => {
      const outcome = known[piece] ?? (await runPiece(api, piece));
      if (!isOpen || !outcome) return;
      known[piece] = outcome;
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
