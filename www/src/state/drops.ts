// Taking in files. A drop that would replace or mix with loaded files is asked about first.

import { signal } from "@preact/signals";
import { exampleFiles, type Overview } from "../engine/core";
import { handedOver } from "../engine/file-bytes";
import { bytesOf, keep } from "../engine/files";
import { type Inputs, type Job, read } from "../engine/jobs";
import { lead, spare } from "../engine/pool";
import { NO_CHOICES, tableOf } from "./inputs";
import { alone, type Contest, contest, type Drop, droppedParts, type Trial } from "./rivals";
import { goTo, section } from "./route";
import { isUnsaved, locked, mayDiscard, opened } from "./saved";
import {
  adopt,
  answerDecimalMark,
  exampleCopies,
  inputs,
  isExample,
  overview,
  performReading,
  refuse,
  study,
} from "./study";

export interface DropQuestion {
  drop: Drop;
  /** Absent if either side is a whole study, saved or simulated, which cannot be joined with other files. */
  contest?: Contest;
}

/** Nothing changes until the user answers it. */
export const dropQuestion = signal<DropQuestion | undefined>(undefined);

/** The files of a drop that is still being read. A second drop adds to these, so that the first is not lost. */
let arriving: { files: File[]; signal: AbortSignal } | undefined;
let hasHadFiles = false;

const mayBeSaved = ({ name }: File) => /\.(hlebox|age|html)$/i.test(name);

export function addFiles(added: File[]): void {
  if (added.length === 0) return;
  hasHadFiles = true;
  if (section.value === "learn") goTo("analyze");
  const unsettled = dropQuestion.value?.drop.files ?? (arriving?.signal.aborted ? [] : arriving?.files) ?? [];
  const joins = (file: File) =>
    ![file, ...added].some(mayBeSaved) && !added.some(({ name }) => name === file.name);
  const files = [...unsettled.filter(joins), ...added];
  dropQuestion.value = undefined;
  void performReading(async (job) => {
    job.report("Reading the files");
    const own = { files, signal: job.signal };
    arriving = own;
    try {
      own.files = await Promise.all(files.map(keep));
      await receive({ files: own.files }, job);
    } finally {
      if (arriving === own) arriving = undefined;
    }
  });
}

async function receive(drop: Drop, job: Job): Promise<void> {
  job.signal.throwIfAborted();
  const isSaved = drop.files.length === 1 && drop.files.every(mayBeSaved);
  const standsAlone = isSaved || drop.files.some((file) => exampleCopies.has(file));
  const loaded = overview.value && { inputs: inputs.value, overview: overview.value };
  // The example, and an analysis that is saved as it stands, can be had again.
  if (!loaded || isExample.value || (isSaved && opened.value && !isUnsaved.value)) {
    if (mayDiscard()) await begin(drop, job);
  } else if (standsAlone || opened.value) dropQuestion.value = { drop };
  else await join(loaded, drop, job);
}

async function join(loaded: Trial, drop: Drop, job: Job): Promise<void> {
  const found = await contest(loaded, drop, job);
  const { rivals, together, addition, replacements, failed } = found;
  const [replacement] = replacements;
  if (rivals.length === 0) {
    if (accepts(together.overview, drop, receive)) await adopt(together.inputs, job, { dropped: drop.files });
  } else if (failed[0] && !addition && !replacement) {
    offerDecimalMarks(failed[0].overview, drop, receive);
    refuse(droppedParts(failed[0].overview, drop));
  } else if (replacement && rivals.every(({ error }) => error)) {
    // Replacing a file that could not be read loses nothing.
    await adopt(replacement.inputs, job, { dropped: drop.files });
  } else dropQuestion.value = { drop, contest: found };
}

type Step = (drop: Drop, job: Job) => Promise<void>;

/** If the decimal mark is all that is missing, the answer repeats the step that failed. */
function offerDecimalMarks(found: Overview, drop: Drop, step: Step): void {
  if (!found.parts.some((part) => part.needs_decimal_mark)) return;
  const table = tableOf(found)?.name;
  answerDecimalMark.value = (decimalMark) =>
    void performReading(async (job) => {
      // With no study to protect, the files were loaded in spite of the error, and are only read again.
      if (drop.files.every((file) => inputs.value.files.includes(file))) {
        const choices = { ...inputs.value.choices, table, decimalMark };
        await adopt({ ...inputs.value, choices }, job, { dropped: drop.files });
      } else await step({ ...drop, answer: { table, decimalMark } }, job);
    });
}

/** A dropped file that fails must not spoil a study that works. */
function accepts(found: Overview, drop: Drop, step: Step): boolean {
  offerDecimalMarks(found, drop, step);
  const failed = droppedParts(found, drop).filter(({ error }) => error);
  if (!study.value || failed.length === 0) return true;
  refuse(failed);
  return false;
}

/** Starts a new study from the dropped files alone. An encrypted one waits for its passphrase. */
async function begin(drop: Drop, job: Job): Promise<void> {
  job.report("Reading the files");
  const [file] = drop.files;
  if (file && drop.files.length === 1 && mayBeSaved(file)) {
    const bytes = await bytesOf(file);
    const saved = await lead.run((api) => api.unwrap(handedOver(bytes)));
    job.signal.throwIfAborted();
    if (saved?.isLocked) {
      locked.value = file;
      return;
    }
  }
  const next = alone(drop);
  if (accepts((await read(next, job)).overview, drop, begin))
    await adopt(next, job, { isNewStudy: true, dropped: drop.files });
}

export function startNewStudy(drop: Drop): void {
  if (!mayDiscard()) return;
  dropQuestion.value = undefined;
  void performReading((job) => begin(drop, job));
}

/** Goes on with the same study and settings, from these files. */
export function continueWith(next: Inputs, drop: Drop): void {
  dropQuestion.value = undefined;
  void performReading((job) => adopt(next, job, { dropped: drop.files }));
}

export function unlock(file: File, passphrase: string): void {
  void performReading(async (job) => {
    job.report("Decrypting");
    const bytes = await bytesOf(file);
    const archive = await lead.run((api) => api.unlock(handedOver(bytes), passphrase));
    job.signal.throwIfAborted();
    await begin({ files: [new File(archive as BlobPart[], "analysis.hlebox")] }, job);
  });
}

export function loadExample(): void {
  hasHadFiles = true;
  void performReading(async (job) => {
    const files = exampleFiles().map(({ name, text }) => new File([text], name));
    for (const file of files) exampleCopies.add(file);
    await receive({ files }, job);
  });
}

/** Readies the core for the first files, unless they are here already. */
export function rehearse(): void {
  if (!hasHadFiles) spare.run((api) => api.rehearse(NO_CHOICES)).catch(() => undefined);
}
