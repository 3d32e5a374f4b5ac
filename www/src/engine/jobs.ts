// Reading the files on the lead worker, and running tasks on the study that it then holds.

import { proxy } from "comlink";
import type { Choices } from "./core";
import { handedOver } from "./file-bytes";
import { bytesOf } from "./files";
import { lead, type Task } from "./pool";
import type { Reading } from "./worker";

export interface Inputs {
  /** The page's own copies, from `keep`. */
  files: File[];
  choices: Choices;
}

export interface Job {
  signal: AbortSignal;
  /** The fraction done is undefined when it cannot be known. */
  report(label: string, fraction?: number): void;
}

/** What the lead worker has read. */
let held: { inputs: Inputs; generation: number; reading: Reading } | undefined;

let lastTurn: Promise<unknown> = Promise.resolve();

/** Jobs take turns at the lead worker, so that none swaps the study between another's reading and its task. */
async function inTurn<T>(job: Job, work: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(() => {
    job.signal.throwIfAborted();
    return work();
  });
  lastTurn = turn.then(
    () => undefined,
    () => undefined,
  );
  const answer = await turn;
  job.signal.throwIfAborted();
  return answer;
}

/** Has the lead worker read the inputs, unless it still holds them. */
async function hold(inputs: Inputs, job: Job): Promise<Reading> {
  if (held?.inputs === inputs && held.generation === lead.generation) return held.reading;
  job.report("Reading the files");
  held = undefined;
  const files = await Promise.all(inputs.files.map(bytesOf));
  job.signal.throwIfAborted();
  const { generation } = lead;
  const onProgress = proxy((fraction: number) => job.report("Reading the files", fraction));
  const reading = await lead.run((api) => api.read(handedOver(files), inputs.choices, onProgress));
  held = { inputs, generation, reading };
  return reading;
}

export function read(inputs: Inputs, job: Job): Promise<Reading> {
  return inTurn(job, () => hold(inputs, job));
}

/** Runs a task on the worker that holds the study, which reads it again if it has lost it. */
export function withStudy<T>(inputs: Inputs, job: Job, task: Task<T>): Promise<T> {
  return inTurn(job, async () => {
    await hold(inputs, job);
    return lead.run(task);
  });
}

/** As `withStudy`, for a task that also needs the files' bytes, as saving does for their checksums. */
export async function withStudyAndFiles<T>(inputs: Inputs, job: Job, task: Task<T>): Promise<T> {
  const files = await Promise.all(inputs.files.map(bytesOf));
  return withStudy(inputs, job, async (api) => {
    await api.lendFiles(handedOver(files));
    const answer = task(api);
    // A worker takes its messages in order, so this frees the bytes only once the task has read them.
    void api.freeFiles();
    return answer;
  });
}
