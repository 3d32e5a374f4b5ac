// The settings, and the results that they gave.

import { batch, computed, signal } from "@preact/signals";
import {
  defaultSpec,
  type Recipe,
  type Results,
  type Spec,
  type StudySummary,
  type Summary,
} from "../engine/core";
import { analyze, type Job } from "../engine/jobs";
import { Crash } from "../engine/pool";
import type { Inputs } from "../engine/worker";
import { perform, problems } from "./activity";

export interface Session {
  inputs: Inputs;
  spec: Spec;
}

/** Set once there is a study. */
export const session = signal<Session | undefined>(undefined);
export const results = signal<Results | undefined>(undefined);
export const summary = signal<Summary | undefined>(undefined);
/** Why the settings give no result. */
export const refusal = signal<string | undefined>(undefined);

const analysed = signal<Session | undefined>(undefined);
/** Whether the results on show belong to other settings than the present ones. */
export const isStale = computed(() => analysed.value !== session.value);

function show(next: Results | undefined, from?: Session, reason?: string): void {
  const last = results.peek();
  batch(() => {
    results.value = next;
    summary.value = next?.summary();
    analysed.value = from;
    refusal.value = reason;
  });
  // Views let go of the last results when they next render.
  if (last) setTimeout(() => last.free());
}

export async function runAnalysis(job: Job): Promise<void> {
  const wanted = session.value;
  if (!wanted?.spec.recipe.group) return;
  try {
    const analysis = await analyze(wanted.inputs, wanted.spec, job);
    show(analysis.results, wanted);
    // The chart is painted before the workers take the cores again.
    await new Promise((resolve) =>
      document.hidden ? resolve(0) : requestAnimationFrame(() => setTimeout(resolve)),
    );
    await analysis.countChance(job);
    summary.value = analysis.results.summary();
  } catch (error) {
    if (job.signal.aborted || error instanceof Crash) throw error;
    show(undefined, wanted, (error as Error).message);
  }
}

export function rerun(): void {
  problems.value = [];
  void perform(runAnalysis);
}

/** Takes on another study, or none, keeping the settings that still apply to it. */
export function adoptStudy(inputs: Inputs, study: StudySummary | undefined): void {
  const spec = session.value?.spec ?? (study && defaultSpec());
  show(undefined);
  session.value = spec && study && { inputs, spec: { ...spec, recipe: fitted(spec.recipe, study) } };
}

function fitted(recipe: Recipe, study: StudySummary): Recipe {
  const column = study.columns.find(({ name }) => name === recipe.group);
  const label = (wanted?: string) => column?.groups.find(({ label }) => label === wanted)?.label;
  return {
    ...recipe,
    group: column?.name ?? study.grouping,
    reference: label(recipe.reference),
    test: label(recipe.test),
    rank: study.ranks.find((rank) => rank === recipe.rank),
    rarefy: typeof recipe.rarefy === "object" && study.kind !== "counts" ? "auto" : recipe.rarefy,
  };
}

export function changeSpec(change: Partial<Spec>): void {
  if (!session.value) return;
  session.value = { ...session.value, spec: { ...session.value.spec, ...change } };
  rerun();
}

export function changeRecipe(change: Partial<Recipe>): void {
  if (session.value) changeSpec({ recipe: { ...session.value.spec.recipe, ...change } });
}

export function chooseGrouping(group: string): void {
  changeRecipe({ group, reference: undefined, test: undefined });
}
