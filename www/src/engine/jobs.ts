// Reading and analysing, spread over the pool.

import { proxy, type Remote } from "comlink";
import { type Choices, Gathering, type Results, type Spec } from "./core";
import { handedOver } from "./file-bytes";
import { bytesOf } from "./files";
import { forEach, lead, type Task } from "./pool";
import type { Reading, WorkerApi } from "./worker";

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
  planned = undefined;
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

type Plan = ReturnType<WorkerApi["plan"]>;

let planned: { inputs: Inputs; key: string; plan: Plan } | undefined;

/** The HLE-CI's plan does not depend on the level, so the last one serves again. */
async function plan(inputs: Inputs, spec: Spec, job: Job): Promise<Plan> {
  const key = JSON.stringify(spec.method === "hle" ? { ...spec, confidence: 0 } : spec);
  if (planned?.inputs === inputs && planned.key === key) return planned.plan;
  planned = undefined;
  const plan = await withStudy(inputs, job, (api) => api.plan(spec));
  planned = { inputs, key, plan };
  return plan;
}

export interface Analysis {
  results: Results;
  /** Adds the chance count and the quartiles to the results. */
  complete(job: Job): Promise<void>;
}

export async function analyze(inputs: Inputs, spec: Spec, job: Job): Promise<Analysis> {
  job.report("Preparing the table");
  return runPlan(await plan(inputs, spec, job), spec, job);
}

export async function runPlan({ outlines, batches, fits }: Plan, spec: Spec, job: Job): Promise<Analysis> {
  const gathering = new Gathering(spec, outlines);
  let done = 0;
  let isOpen = true;
  try {
    await forEach(batches, job.signal, async (api, batch, index) => {
      const packed = await api.runBatch(batch, spec.confidence);
      if (!isOpen) return;
      gathering.add(index, batch, packed);
      job.report("Testing features", ++done / batches.length);
    });
    const fitted = fits.map(() => 0);
    const advance = (index: number, fraction: number) => {
      fitted[index] = Math.max(fraction, fitted[index] ?? 0);
      if (isOpen) job.report("Fitting the model", fitted.reduce((sum, own) => sum + own) / fits.length);
    };
    const fit = async (api: Remote<WorkerApi>, model: Uint8Array, index: number) => {
      advance(index, 0);
      const outcome = await api.runFit(
        model,
        proxy((fraction: number) => advance(index, fraction)),
      );
      if (isOpen) gathering.addFit(index, outcome);
      advance(index, 1);
    };
    await forEach(fits, job.signal, fit, spec.method === "aldex2");
  } catch (error) {
    isOpen = false;
    gathering.free();
    throw error;
  }
  const results = gathering.finish();
  return { results, complete: (job) => complete(results, batches, spec, job) };
}

async function complete(results: Results, batches: Uint8Array[], spec: Spec, job: Job): Promise<void> {
  const followUps: Uint8Array[] = [];
  let done = 0;
  await forEach(batches, job.signal, async (api, batch, index) => {
    followUps[index] = await api.followUpBatch(batch, spec.confidence);
    job.report("Finishing the checks", ++done / batches.length);
  });
  results.complete(followUps);
}
