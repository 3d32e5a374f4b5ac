// The only place that touches workers.

import { type Remote, wrap } from "comlink";
import { compiled } from "./core";
import { crashFor, crashOf, isRefusal } from "./crash";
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

/** Holds the study, and shares in the batches too. */
export const lead = new Slot();
const slots = [lead, ...Array.from({ length: workers - 1 }, () => new Slot())];

/** The one that a job needs last. */
export const spare = slots.at(-1) ?? lead;

const cancelled = () => new DOMException("Cancelled", "AbortError");

/** Runs a task for each item on whichever worker is free. After an abort, it starts no more, and stops long ones. */
export async function forEach<Item>(
  items: Item[],
  signal: AbortSignal,
  task: (api: Remote<WorkerApi>, item: Item, index: number) => Promise<void>,
  areLong = false,
): Promise<void> {
  const queue = items.entries();
  const drain = async (slot: Slot) => {
    for (const [index, item] of queue) {
      signal.throwIfAborted();
      const stop = () => slot.stop(cancelled());
      if (areLong) signal.addEventListener("abort", stop);
      await slot
        .run((api) => task(api, item, index))
        .finally(() => signal.removeEventListener("abort", stop));
    }
  };
  // Each worker has a second task waiting, so it never idles while the page takes in a result.
  await Promise.all((areLong ? slots.toReversed() : [...slots, ...slots]).map(drain));
  signal.throwIfAborted();
}

export function stopBusyWorkers(): void {
  for (const slot of slots) slot.stop(cancelled());
}
