// The analysis as a file: what was opened, the user's notes, and saving.

import { computed, signal } from "@preact/signals";
import type { Level } from "../engine/core";
import { type Job, withStudyAndFiles } from "../engine/jobs";
import type { Reading } from "../engine/worker";
import { analysed, results, type Session, session } from "./analysis";

export const opened = signal<Reading["saved"]>(undefined);
/** How the opened analysis's recomputation compared with its saved results, while its settings stand. */
export const check = signal<{ of: Session; difference?: string } | undefined>(undefined);
export const notes = signal("");
/** An encrypted file that waits for its passphrase. */
export const locked = signal<File | undefined>(undefined);

const kept = signal<{ session?: Session; notes: string }>({ notes: "" });
export const isUnsaved = computed(
  () =>
    session.value !== undefined && (session.value !== kept.value.session || notes.value !== kept.value.notes),
);

/** Settings are quickly made again, but notes are not. */
export const mayDiscard = () =>
  notes.value === kept.value.notes ||
  notes.value === "" ||
  confirm("Your notes are not saved. Discard them?");

export function markSaved(): void {
  kept.value = { session: session.value, notes: notes.value };
}

export function checkOpened(): void {
  const [of, saved] = [analysed.value, opened.value];
  if (!of || !saved) return;
  check.value = {
    of,
    difference: results.value
      ? results.value.differenceFrom(saved.results)
      : "The saved settings give no result in this version.",
  };
}

/** The analysis on show, as a `.hlebox` archive, encrypted if there is a passphrase. */
export async function archive(level: Level, passphrase: string, job: Job): Promise<Uint8Array> {
  const { inputs, spec } = analysed.value as Session;
  const packed = results.value?.toSave() as Uint8Array;
  job.report(passphrase ? "Encrypting" : "Saving");
  return withStudyAndFiles(inputs, job, (api) => api.save(spec, packed, notes.value, level, passphrase));
}
