// The settings, and the results that they gave.

import { batch, computed, signal } from "@preact/signals";
import {
  type Contrast,
  type Design,
  defaultSpec,
  type Kinship,
  type ModelSettings,
  type Recipe,
  type Results,
  type Spec,
  type StudySummary,
  type Summary,
} from "../engine/core";
import { isRefusal } from "../engine/crash";
import { type Analysis, analyze, type Inputs, type Job, withStudy } from "../engine/jobs";
import { abandon, perform, problems } from "./activity";
import { fitted, setAsideNotice } from "./fitting";
import { linkedSpec } from "./link";

export { unitsColumn } from "./fitting";

export interface Session {
  inputs: Inputs;
  spec: Spec;
}

/** Set once there is a study. */
export const session = signal<Session | undefined>(undefined);
/** Seen through the contrast on show. */
export const results = signal<Results | undefined>(undefined);
export const summary = signal<Summary | undefined>(undefined);
/** Why the settings give no result. */
export const refusal = signal<string | undefined>(undefined);
/** A column by which the samples belong together. No result is shown until the user says how to treat it. */
export const kinship = signal<Kinship | undefined>(undefined);

/** What the results on show came from. */
export const analysed = signal<Session | undefined>(undefined);
export const isStale = computed(() => analysed.value !== session.value);
export const question = computed(() =>
  analysed.value?.spec.recipe.design.units === "unsaid" && !results.value ? kinship.value : undefined,
);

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

/** The results through the contrast on show, or their first. The caller frees them. */
export function throughShown(all: Results): Results {
  const { test = "", reference = "" } = summary.peek()?.contrast ?? {};
  return all.through(test, reference);
}

export function showContrast({ test, reference }: Contrast): void {
  show(results.value?.through(test, reference), analysed.value);
}

/** With `isSettled`, the design was chosen when the analysis was saved, and is not asked about. */
export async function runAnalysis(job: Job, isSettled = false): Promise<void> {
  const wanted = session.value;
  if (!wanted?.spec.recipe.group) return;
  const { inputs, spec } = wanted;
  let analysis: Analysis | undefined;
  try {
    job.report("Preparing the table");
    kinship.value = await withStudy(inputs, job, (api) => api.kinship(spec));
    if (kinship.value && spec.recipe.design.units === "unsaid" && !isSettled) return show(undefined, wanted);
    analysis = await analyze(inputs, spec, job);
    show(throughShown(analysis.results), wanted);
    // The chart is painted before the workers take the cores again.
    await new Promise((resolve) =>
      document.hidden ? resolve(0) : requestAnimationFrame(() => setTimeout(resolve)),
    );
    await analysis.complete(job);
    summary.value = results.value?.summary();
  } catch (error) {
    if (job.signal.aborted || !isRefusal(error)) throw error;
    show(undefined, wanted, error.message);
  } finally {
    analysis?.results.free();
  }
}

export function rerun(): void {
  problems.value = [];
  void perform(runAnalysis);
}

let adoptedStudy: StudySummary | undefined;
/** The settings as the user last left them, and their study. They outlast files to which they do not apply. */
let chosen: { spec: Spec; study: StudySummary } | undefined;

export function forgetSettings(): void {
  abandon("analysis");
  show(undefined);
  session.value = undefined;
  adoptedStudy = undefined;
  chosen = undefined;
}

/**
 * Takes on the study that changed files give, with its `saved` settings or else those of the user's that apply.
 * Returns a notice if some do not. `units` is the design, if that is known beforehand.
 */
export function adoptStudy(
  inputs: Inputs,
  study: StudySummary | undefined,
  { saved, units }: { saved?: Spec; units?: Design["units"] },
): string | undefined {
  show(undefined);
  adoptedStudy = study;
  if (!study) {
    session.value = undefined;
    return undefined;
  }
  const wanted = chosen?.spec ?? linkedSpec() ?? defaultSpec();
  const recipe = fitted(wanted.recipe, chosen?.study ?? study, study);
  if (!chosen) recipe.design.units = units ?? "unsaid";
  const spec = saved ?? { ...wanted, recipe };
  session.value = { inputs, spec };
  const notice = chosen && setAsideNotice(wanted.recipe, recipe);
  // Until there is a grouping, there is no comparison whose direction must be kept.
  if (!chosen?.spec.recipe.group && !notice) chosen = { spec, study };
  return notice;
}

export function changeSpec(change: Partial<Spec>): void {
  if (!session.value) return;
  session.value = { ...session.value, spec: { ...session.value.spec, ...change } };
  if (adoptedStudy) chosen = { spec: session.value.spec, study: adoptedStudy };
  rerun();
}

export function changeRecipe(change: Partial<Recipe>): void {
  if (session.value) changeSpec({ recipe: { ...session.value.spec.recipe, ...change } });
}

export function changeModel(change: Partial<ModelSettings>): void {
  if (session.value) changeSpec({ model: { ...session.value.spec.model, ...change } });
}

export function changeDesign(change: Partial<Design>): void {
  if (session.value) changeRecipe({ design: { ...session.value.spec.recipe.design, ...change } });
}

/** Pairs and subjects relate to the groups, so another grouping is asked about afresh. */
export function chooseGrouping(group: string): void {
  const design = session.value?.spec.recipe.design;
  if (!design) return;
  const strata = design.strata.filter((name) => name !== group);
  changeRecipe({
    group,
    reference: undefined,
    test: undefined,
    design: { ...design, units: "unsaid", strata },
  });
}
