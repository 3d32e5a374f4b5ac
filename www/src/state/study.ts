// The user's files, and what was read from them.

import { batch, computed, signal } from "@preact/signals";
import type { Choices, DecimalMark, Overview, PartSummary } from "../engine/core";
import { type Inputs, type Job, read } from "../engine/jobs";
import { cancel, perform, problems } from "./activity";
import { adoptStudy, forgetSettings, runAnalysis, session } from "./analysis";
import { choicesForTable, failures, NO_INPUTS, tableOf, withoutFiles } from "./inputs";
import { checkOpened, locked, markSaved, mayDiscard, notes, opened, passphrase } from "./saved";
import { resetView, tab } from "./view";

const EXAMPLE_UNITS = { pairs: "Household" };

export const inputs = signal(NO_INPUTS);
export const overview = signal<Overview | undefined>(undefined);
export const study = computed(() => overview.value?.study);
/** Reads again the files that were refused only because their decimal mark is open. */
export const answerDecimalMark = signal<((mark: DecimalMark) => void) | undefined>(undefined);

export const exampleCopies = new WeakSet<File>();
export const isExample = computed(() => inputs.value.files.some((file) => exampleCopies.has(file)));

/** Runs a job that reads files, in place of the last such job. An analysis goes on meanwhile. */
export function performReading(work: (job: Job) => Promise<void>): Promise<void> {
  problems.value = [];
  answerDecimalMark.value = undefined;
  return perform(work, "reading");
}

/** Shows why new files were not taken. */
export function refuse(failed: PartSummary[]): void {
  problems.value = [...failures(failed), "What you had loaded is unchanged."];
}

/** Clears everything that belongs to one study, so that none of it can pass into the next. */
function forgetStudy(): void {
  forgetSettings();
  opened.value = undefined;
  locked.value = undefined;
  notes.value = "";
  passphrase.value = "";
}

interface Occasion {
  /** The files do not continue the loaded study. */
  isNewStudy?: boolean;
  /** The files that were just dropped, whose result the user is waiting to see. */
  dropped?: File[];
}

/** Makes these the loaded files, and analyses them. */
export async function adopt(next: Inputs, job: Job, { isNewStudy, dropped }: Occasion = {}): Promise<void> {
  const { overview: found, saved } = await read(next, job);
  batch(() => {
    if (isNewStudy || saved) forgetStudy();
    else if (tableOf(found)?.name !== tableOf(overview.value)?.name) resetView();
    inputs.value = next;
    overview.value = found;
    const units = isNewStudy && isExample.value ? EXAMPLE_UNITS : undefined;
    const setAside = adoptStudy(next, found.study, { saved: saved?.manifest.settings, units });
    opened.value = saved;
    locked.value = undefined;
    if (saved) notes.value = saved.manifest.notes;
    if (saved || isExample.value) markSaved();
    problems.value = [
      ...failures(found.parts),
      ...(found.study?.mismatch ? [found.study.mismatch] : unusedAmong(dropped ?? [], found)),
      ...(setAside ? [setAside] : []),
    ];
    if (!session.value?.spec.design.group) tab.value = "data";
    else if (dropped) tab.value = "results";
  });
  void perform(async (analysis) => {
    await runAnalysis(analysis, saved !== undefined);
    if (saved) checkOpened();
  });
}

/** A file just dropped that added nothing must not look as if it had been used. */
function unusedAmong(dropped: File[], { parts }: Overview): string[] {
  return parts
    .filter((part) => dropped.some(({ name }) => name === part.name))
    .flatMap((part) => (part.unused_because ? `${part.name}: ${part.unused_because}` : []));
}

/** Reads the inputs. If that would spoil a study that works, the study stays and the reason is shown. */
function reload(next: Inputs): void {
  void performReading(async (job) => {
    const found = (await read(next, job)).overview;
    const known = failures(overview.value?.parts);
    const failed = found.parts.filter((part) => failures([part]).some((text) => !known.includes(text)));
    if (found.parts.some((part) => part.needs_decimal_mark)) {
      const choices = choicesForTable(next.choices, tableOf(found)?.name);
      answerDecimalMark.value = (decimalMark) => reload({ ...next, choices: { ...choices, decimalMark } });
    }
    if (study.value && failed.length > 0) refuse(failed);
    else await adopt(next, job);
  });
}

export function removeFile(name: string): void {
  const next = withoutFiles(inputs.value, overview.value?.parts ?? [], [name]);
  if (next.files.length === 0) startOver();
  else reload(next);
}

export function overrule(change: Partial<Choices>): void {
  const choices = choicesForTable(inputs.value.choices, tableOf(overview.value)?.name);
  reload({ ...inputs.value, choices: { ...choices, ...change } });
}

export function startOver(): void {
  if (!mayDiscard()) return;
  cancel();
  batch(() => {
    forgetStudy();
    inputs.value = NO_INPUTS;
    overview.value = undefined;
    answerDecimalMark.value = undefined;
    problems.value = [];
  });
}
