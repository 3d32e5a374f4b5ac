// The only place that touches workers.

import { type Remote, wrap } from "comlink";
import { compiled } from "./core";
import { Crash, crashFor, crashOf, isRefusal } from "./crash";
import type { WorkerApi } from "./worker";
import CoreWorker from "./worker?worker&inline";

export type Task<T> = (api: Remote<WorkerApi>) => Promise<T>;

/** One worker, started again whenever it crashes or is stopped. */
export class Slot {
  /** Rises with each new worker, which remembers nothing of the last. */
  generation = 0;
  private worker!: Worker;
  private api!: Remote<WorkerApi>;
  private started!: Promise<void>;
  private waiting = new Set<(reason: Error) => void>();

  constructor() {
    this.start();
  }

  private start(): void {
    this.worker = new CoreWorker();
    this.worker.onerror = ({ message }) =>
      this.stop(crashFor(message || "a worker stopped without a reason"));
    // A panic's message arrives ahead of its trap, which would look like a lack of memory.
    this.worker.onmessage = ({ data }) => data.panic !== undefined && this.stop(crashFor(data.panic));
    const api = wrap<WorkerApi>(this.worker);
    this.api = api;
    this.started = compiled.then((module) => api.start(module));
  }

  /** Busy WebAssembly reads no messages, so only termination stops it. */
  stop(reason: Error): void {
    if (this.waiting.size === 0) return;
    this.worker.terminate();
    for (const reject of this.waiting) reject(reason);
    this.waiting.clear();
    this.generation++;
    this.start();
  }

  run<T>(task: Task<T>): Promise<T> {
    const { api, started } = this;
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      started
        .then(() => task(api))
        .then(resolve, (error: Error) => (isRefusal(error) ? reject(error) : this.stop(crashOf(error))))
        .finally(() => this.waiting.delete(reject));
    });
  }
}

const MOST_WORKERS = 8;
const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? MOST_WORKERS;
export const workers = Math.max(
  1,
  Math.min(navigator.hardwareConcurrency || 2, Math.floor(gigabytes), MOST_WORKERS),
);

/** Holds the study, and runs steps too. */
export const lead = new Slot();
const slots = [lead, ...Array.from({ length: workers - 1 }, () => new Slot())];

/** The one that a job needs last. */
export const spare = slots.at(-1) ?? lead;

const cancelled = () => new DOMException("Cancelled", "AbortError");

interface Turns {
  signal: AbortSignal;
  /** A task can take so long that an abort must end its worker. */
  areLong: boolean;
  /** If this is given, it is told of a task that crashed, and the other tasks go on. */
  onCrash?(crash: Crash): void;
}

/** Has every worker run `next` until that returns false. After an abort, it starts no more. */
export async function keepBusy(next: Task<boolean>, { signal, areLong, onCrash }: Turns): Promise<void> {
  const drain = async (slot: Slot) => {
    const stop = () => slot.stop(cancelled());
    for (let hasMore = true; hasMore; ) {
      signal.throwIfAborted();
      if (areLong) signal.addEventListener("abort", stop);
      let hasBegun = false;
      try {
        hasMore = await slot.run((api) => {
          hasBegun = true;
          return next(api);
        });
      } catch (error) {
        // A worker that cannot even start would crash again without end.
        if (!(onCrash && hasBegun && error instanceof Crash)) throw error;
        onCrash(error);
      } finally {
        signal.removeEventListener("abort", stop);
      }
    }
  };
  // Each worker has a second task waiting, so it never idles while the page takes in a result. That task is lost
  // with its worker, so there is none where a worker may be ended. The lead then comes last, to keep its study.
  const lanes = areLong || onCrash ? slots.toReversed() : [...slots, ...slots];
  await Promise.all(lanes.map(drain));
  signal.throwIfAborted();
}

export function stopBusyWorkers(): void {
  for (const slot of slots) slot.stop(cancelled());
}
