// Running the analysis that the settings describe, and the results that it gave.

import { batch, computed, signal } from "@preact/signals";
import {
  type Contrast,
  type Design,
  type Outline,
  type Preparation,
  type Results,
  type Settings,
  type Spec,
  type StudySummary,
  type Summary,
  type Units,
  withSetting,
} from "../engine/core";
import { isRefusal } from "../engine/crash";
import { type Inputs, type Job, withStudy } from "../engine/jobs";
import { runToResults } from "../engine/scheduler";
import { abandon, perform, problems } from "./activity";
import { fitted, setAsideNotice } from "./fitting";
import { linkedSettings } from "./link";
import { changeViews, replaceSettings, resetSettings, settings, spec } from "./settings";

/** Everything that decides a result. It keeps its identity for as long as neither part changes. */
export interface Session {
  inputs: Inputs;
  spec: Spec;
}

const loaded = signal<{ inputs: Inputs; study: StudySummary } | undefined>(undefined);

/** It is set once there is a study. */
export const session = computed(
  (): Session | undefined => loaded.value && { inputs: loaded.value.inputs, spec: spec.value },
);
/** They are seen through the contrast on show. */
export const results = signal<Results | undefined>(undefined);
export const summary = signal<Summary | undefined>(undefined);
/** Why the settings give no result. */
export const refusal = signal<string | undefined>(undefined);
/** The groups that the last design came to in the study. There is none if the design does not fit the study. */
export const outline = signal<(Outline & { design: Design }) | undefined>(undefined);

/** What the results on show came from. */
export const analysed = signal<Session | undefined>(undefined);
export const isStale = computed(() => analysed.value !== session.value);
/** If samples belong together, no result is shown until the user says how to treat them. */
export const question = computed(() =>
  analysed.value?.spec.design.units === "unsaid" && !results.value ? outline.value?.question : undefined,
);

/** Shows a view of these results through the chosen contrast. They stay the caller's to free. */
function show(all: Results | undefined, from?: Session, reason?: string): void {
  const last = results.peek();
  const next = all?.through(settings.peek().views.contrast);
  batch(() => {
    results.value = next;
    summary.value = next?.summary();
    analysed.value = from;
    refusal.value = reason;
  });
  // Views let go of the last results when they next render.
  if (last) setTimeout(() => last.free());
}

/** Has every view read the results again, after something was added to them. */
export function refreshResults(): void {
  show(results.peek(), analysed.peek(), refusal.peek());
}

export function showContrast(contrast: Contrast): void {
  batch(() => {
    changeViews({ contrast });
    refreshResults();
  });
}

const nextPaint = () =>
  new Promise((resolve) => (document.hidden ? resolve(0) : requestAnimationFrame(() => setTimeout(resolve))));

/** With `isSettled`, the design was chosen when the analysis was saved, and is not asked about. */
export async function runAnalysis(job: Job, isSettled = false): Promise<void> {
  const wanted = session.value;
  if (!wanted?.spec.design.group) return;
  const { inputs, spec } = wanted;
  const { design } = spec;
  let found: Outline | undefined;
  try {
    job.report("Preparing the table");
    found = await withStudy(inputs, job, (api) => api.outline(design));
    outline.value = { ...found, design };
    if (found.question && design.units === "unsaid" && !isSettled) return show(undefined, wanted);
    const plan = await withStudy(inputs, job, (api) => api.analyze(spec));
    const planTypical = () => withStudy(inputs, job, (api) => api.request(spec, "typical"));
    const finished = await runToResults(plan, planTypical, job, async (first) => {
      show(first, wanted);
      // The chart is painted before the workers take the cores again.
      await nextPaint();
    });
    finished.free();
    summary.value = results.value?.summary();
  } catch (error) {
    if (job.signal.aborted || !isRefusal(error)) throw error;
    if (!found) outline.value = undefined;
    show(undefined, wanted, error.message);
  }
}

export function rerun(): void {
  problems.value = [];
  void perform(runAnalysis);
}

/** The spec as the user last left it, and its study. It outlasts files to which it does not apply. */
let intended: { spec: Spec; study: StudySummary } | undefined;

export function forgetSettings(): void {
  abandon("analysis");
  batch(() => {
    show(undefined);
    outline.value = undefined;
    loaded.value = undefined;
    resetSettings();
  });
  intended = undefined;
}

/**
 * Takes on the study that changed files give, with its `saved` settings or else those of the user's that apply.
 * Returns a notice if some do not. `units` says which samples belong together, if that is known beforehand.
 */
export function adoptStudy(
  inputs: Inputs,
  study: StudySummary | undefined,
  { saved, units }: { saved?: Settings; units?: Units },
): string | undefined {
  show(undefined);
  outline.value = undefined;
  loaded.value = study && { inputs, study };
  if (!study) return undefined;
  const wanted = intended ? { ...settings.value, spec: intended.spec } : (linkedSettings() ?? settings.value);
  const applicable = fitted(wanted, intended?.study ?? study, study);
  if (!intended) applicable.spec.design.units = units ?? "unsaid";
  replaceSettings(saved ?? applicable);
  const notice = intended && setAsideNotice(wanted, applicable);
  // Until there is a grouping, there is no comparison whose direction must be kept.
  if (!intended?.spec.design.group && !notice) intended = { spec: spec.value, study };
  return notice;
}

/** Runs the analysis again, unless only a view has changed. */
export function changeSettings(next: Settings): void {
  const before = spec.value;
  replaceSettings(next);
  if (spec.value === before || !loaded.value) return;
  intended = { spec: spec.value, study: loaded.value.study };
  rerun();
}

/** Changes a setting by the name that the core gives it. Throws, saying what it takes, if the words do not suit it. */
export function changeSetting(name: string, words: string[]): void {
  changeSettings(withSetting(settings.value, name, words));
}

export function changeSpec(change: Partial<Spec>): void {
  changeSettings({ ...settings.value, spec: { ...spec.value, ...change } });
}

export function changePreparation(change: Partial<Preparation>): void {
  changeSpec({ preparation: { ...spec.value.preparation, ...change } });
}

export function changeDesign(change: Partial<Design>): void {
  changeSpec({ design: { ...spec.value.design, ...change } });
}

/** Pairs and subjects relate to the groups, so another grouping is asked about afresh. */
export function chooseGrouping(group: string): void {
  const { design } = withSetting(settings.value, "group", [group]).spec;
  changeDesign({
    ...design,
    units: "unsaid",
    covariates: design.covariates.filter((name) => name !== group),
  });
}
