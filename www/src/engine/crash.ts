// Telling a fault of ours from a lack of memory.

/** A computation stopped without an answer. Its message is for the user. */
export class Crash extends Error {}

/** The core refuses with a plain Error. A trap, a failed allocation or a cancellation has another name. */
export const isRefusal = (error: unknown): error is Error =>
  (error as Error).name === "Error" && !(error instanceof Crash);

export const isCancellation = (error: unknown) => (error as Error).name === "AbortError";

const OUT_OF_MEMORY =
  "The computation stopped because the browser ran out of memory. Your files and settings are still here. " +
  "Try a smaller table or a coarser rank, or use the hlebox command for very large tables.";

/** How browsers word a failed allocation, and how Rust words one that is too large to try. */
const FAILED_ALLOCATION = /out of memory|allocation failed|^capacity overflow/i;

/** For a panic or another error, by its message. */
export function crashFor(cause: string): Crash {
  if (FAILED_ALLOCATION.test(cause)) return new Crash(OUT_OF_MEMORY);
  return new Crash(
    "The computation stopped because of a fault in hlebox, not in your files. Your files and settings are " +
      `still here, and other settings may work. Please report this message: “${cause}”`,
  );
}

/** The message of a panic on the page's own thread, until its trap is caught. */
let lastPanic: string | undefined;

export function notePanic(message: string): void {
  lastPanic = message;
}

/** For an error that is neither a refusal nor a cancellation. */
export function crashOf(error: unknown): Crash {
  if (error instanceof Crash) return error;
  const panic = lastPanic;
  lastPanic = undefined;
  if (panic !== undefined) return crashFor(panic);
  // Rust reaches the "unreachable" trap in two ways: after a panic, and silently when it cannot allocate.
  const { name, message } = error as Error;
  if (name === "RuntimeError" && /unreachable/i.test(message)) return new Crash(OUT_OF_MEMORY);
  return crashFor(`${name}: ${message}`);
}
