// Running any of the core's plans on the pool. The scheduler does not know what the steps compute.

import { proxy, type Remote } from "comlink";
import { type Assignment, duration, type Exhibit, Gathering, type Results, type Schedule } from "./core";
import type { Crash } from "./crash";
import type { Job } from "./jobs";
import type { Plan } from "./plan";
import { keepBusy } from "./pool";
import type { WorkerApi } from "./worker";

/** An exhibit that is filling in is redrawn at most this often, in milliseconds. */
const REDRAW_INTERVAL = 300;
/** The page's thread copies values for this many milliseconds before it lets other tasks run. */
const TIME_SLICE = 8;
/** The time left is told once this many steps are done, and only if it is more than this many seconds. */
const STEPS_TO_ESTIMATE = 5;
const SHORTEST_WAIT = 5;

/** The work that each worker has unpacked, which need not be sent to it again. */
const heldWorks = new WeakMap<Remote<WorkerApi>, Uint8Array>();

interface Step extends Assignment {
  /** Its place among the schedule's assignments. */
  index: number;
}

interface StepOptions {
  /** The outputs that are known from a plan with the same steps. It gains the others. */
  known?: Uint8Array[];
  onOutput?(): void;
  /** If this is given, a step that crashes is passed over, and the others go on. */
  onCrash?(crash: Crash): void;
}

/** Reports how far some steps have come, and how long the rest may take. */
function progressOf(steps: number, label: string, job: Job): (step: Step, fraction: number) => void {
  const started = performance.now();
  const fractions = new Map<Step, number>();
  let done = 0;
  job.report(label, 0);
  return (step, fraction) => {
    // A step's last report of progress can arrive after its output.
    const before = fractions.get(step) ?? 0;
    if (fraction <= before) return;
    fractions.set(step, fraction);
    done += fraction - before;
    const secondsLeft = ((performance.now() - started) / 1000) * (steps / done - 1);
    const isWorthTelling = done >= STEPS_TO_ESTIMATE && secondsLeft > SHORTEST_WAIT;
    job.report(isWorthTelling ? `${label}, about ${duration(secondsLeft)} left` : label, done / steps);
  };
}

/** One plan on its way. Whoever makes it must close it. */
class Execution {
  readonly gathering: Gathering;
  readonly schedule: Schedule;
  private readonly works: Uint8Array[];
  private readonly job: Job;
  private isOpen = true;

  constructor(plan: Plan, job: Job) {
    this.gathering = new Gathering(plan.job as Uint8Array);
    this.schedule = this.gathering.schedule();
    this.works = plan.works;
    this.job = job;
  }

  /** Runs either the steps that a first response needs, or the follow-ups. */
  async run(which: "first" | "followUps", { known, onOutput, onCrash }: StepOptions = {}): Promise<void> {
    const { assignments, activity, hasSlowSteps } = this.schedule;
    const waiting = assignments
      .map((assignment, index): Step => ({ ...assignment, index }))
      .filter(({ isFollowUp }) => isFollowUp === (which === "followUps"));
    const advance = progressOf(
      waiting.length,
      which === "first" ? activity : "Finishing the checks",
      this.job,
    );
    const runNext = async (api: Remote<WorkerApi>) => {
      const step = this.isOpen ? this.takeStep(waiting, api) : undefined;
      if (!step) return false;
      const onProgress = (fraction: number) => this.isOpen && advance(step, fraction);
      const output = known?.[step.index] ?? (await this.send(step, api, onProgress));
      if (!this.isOpen) return false;
      if (known) known[step.index] = output;
      this.gathering.accept(step.index, output);
      advance(step, 1);
      onOutput?.();
      return true;
    };
    await keepBusy(runNext, { signal: this.job.signal, areLong: hasSlowSteps, onCrash });
  }

  /** A worker first takes the steps of the work that it holds. */
  private takeStep(waiting: Step[], api: Remote<WorkerApi>): Step | undefined {
    const held = heldWorks.get(api);
    const place = waiting.findIndex(({ work }) => this.works[work] === held);
    return waiting.splice(Math.max(place, 0), 1)[0];
  }

  private send(step: Step, api: Remote<WorkerApi>, onProgress: (fraction: number) => void) {
    const work = this.works[step.work] as Uint8Array;
    const isHeld = heldWorks.get(api) === work;
    heldWorks.set(api, work);
    // Each listener needs a channel of its own, which is not worth opening for a quick step.
    const listener = this.schedule.hasSlowSteps ? proxy(onProgress) : undefined;
    return api.runStep(step.step, isHeld ? undefined : work, listener);
  }

  /** Copies the values that the charts draw into the page's own core. */
  async adoptDrawnWorks(): Promise<void> {
    let sliceEnd = 0;
    for (const work of this.works.slice(0, this.schedule.drawnWorks)) {
      if (performance.now() > sliceEnd) {
        await nextTask();
        sliceEnd = performance.now() + TIME_SLICE;
      }
      if (!this.isOpen) return;
      this.gathering.adopt(work);
    }
  }

  close(): void {
    this.isOpen = false;
    this.gathering.free();
    // The garbage collector would keep the works until well into the next job, which doubles the memory in use.
    for (const work of this.works) (work.buffer as ArrayBuffer).transfer?.(0);
  }
}

/** A timer would do, but browsers slow the timers of a hidden tab to one a second. */
function nextTask(): Promise<unknown> {
  const channel = new MessageChannel();
  return new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(undefined);
  }).finally(() => channel.port1.close());
}

async function checkOnTypical(results: Results, plan: Plan, job: Job): Promise<void> {
  const execution = new Execution(plan, job);
  try {
    await execution.run("first");
    execution.gathering.shareTypical(results);
  } finally {
    execution.close();
  }
}

/**
 * Runs the plan of an analysis. `onFirst` sees the results before the follow-ups, which then complete them and
 * every view of them. `planTypical` is called if a common shift calls for a check of the markers on the scale
 * `typical`. The caller frees the results that are returned.
 */
export async function runToResults(
  plan: Plan,
  planTypical: () => Promise<Plan>,
  job: Job,
  onFirst?: (results: Results) => Promise<void>,
): Promise<Results> {
  const execution = new Execution(plan, job);
  let results: Results | undefined;
  try {
    await Promise.all([execution.run("first"), execution.adoptDrawnWorks()]);
    job.signal.throwIfAborted();
    results = execution.gathering.results() as Results;
    await onFirst?.(results);
    await execution.run("followUps");
    execution.gathering.complete(results);
    if (results.awaitsTypical()) await checkOnTypical(results, await planTypical(), job);
    return results;
  } catch (error) {
    results?.free();
    throw error;
  } finally {
    execution.close();
  }
}

export interface ExhibitOptions extends Pick<StepOptions, "known"> {
  /** The exhibit is still of use without some of its parts, so a crash in one only adds a warning. */
  survivesCrashes?: boolean;
  /** It sees the finished job before that is freed. */
  onFinish?(gathering: Gathering): void;
}

/** Runs the plan of an exhibit, and shows the exhibit as it fills in. */
export async function runToExhibit(
  plan: Plan,
  job: Job,
  show: (exhibit: Exhibit) => void,
  { known, survivesCrashes, onFinish }: ExhibitOptions = {},
): Promise<Exhibit> {
  if (plan.exhibit) return plan.exhibit;
  const execution = new Execution(plan, job);
  let crash: Crash | undefined;
  let nextRedraw = 0;
  const onCrash = (found: Crash) => {
    crash ??= found;
  };
  const onOutput = () => {
    const start = performance.now();
    if (start < nextRedraw) return;
    const partial = execution.gathering.exhibit();
    if (partial) show(partial);
    // A large exhibit is redrawn so seldom that it takes a tenth of the page's time at most.
    nextRedraw = start + Math.max(REDRAW_INTERVAL, 10 * (performance.now() - start));
  };
  try {
    await execution.run("first", { known, onOutput, onCrash: survivesCrashes ? onCrash : undefined });
    onFinish?.(execution.gathering);
    const exhibit = execution.gathering.exhibit();
    // Only a crash can leave a job that has ended with nothing to show.
    if (!exhibit) throw crash;
    if (crash) exhibit.notes.unshift({ warning: true, text: crash.message });
    return exhibit;
  } finally {
    execution.close();
  }
}
