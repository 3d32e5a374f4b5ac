// The analysis as a file: what was opened, the user's notes, and saving.

import { computed, signal } from "@preact/signals";
import type { Level, Note, Settings } from "../engine/core";
import { type Inputs, type Job, withStudy, withStudyAndFiles } from "../engine/jobs";
import { runToResults } from "../engine/scheduler";
import type { Reading } from "../engine/worker";
import { analysed, results, type Session, session } from "./analysis";
import { settings } from "./settings";

export const opened = signal<Reading["saved"]>(undefined);
/** How the opened analysis's recomputation compared with its saved results, while its settings stand. */
export const check = signal<{ of: Session; verdict: Note } | undefined>(undefined);
export const notes = signal("");
/** Unless it is empty, it encrypts every saved analysis and shared page. */
export const passphrase = signal("");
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
  const of = analysed.value;
  const saved = opened.value;
  if (!of || !saved) return;
  const noResult = { warning: true, text: "The saved settings give no result in this version." };
  check.value = { of, verdict: results.value?.compareWith(saved.results) ?? noResult };
}

/**
 * The packed results of the analysis's coded copy. Running it again, rather than editing the texts of
 * the results on show, leaves no sentence in which a real label could stay.
 */
async function codedResults(
  inputs: Inputs,
  chosen: Settings,
  shown: Uint8Array,
  ticked: string[],
  job: Job,
): Promise<Uint8Array> {
  job.report("Replacing labels with codes");
  const plan = await withStudy(inputs, job, (api) => api.analyzeCoded(chosen, ticked));
  const planTypical = () => withStudy(inputs, job, (api) => api.requestCoded(chosen, ticked, "typical"));
  const coded = await runToResults(plan, planTypical, job);
  try {
    if (coded.compareWith(shown).warning)
      throw new Error(
        "With codes, this analysis would give other results, so no file was made. Tick the columns in use, or share everything.",
      );
    return coded.toSave();
  } finally {
    coded.free();
  }
}

/** The analysis on show, as a `.hlebox` archive, encrypted if there is a passphrase. */
export async function archive(level: Level, ticked: string[], job: Job): Promise<Uint8Array> {
  // All is taken now, so that the file is what its button promised, whatever is changed meanwhile.
  const { inputs, spec } = analysed.value as Session;
  const chosen = { ...settings.value, spec };
  const sharing = { level, ticked, notes: notes.value };
  const secret = passphrase.value;
  const shown = results.value?.toSave() as Uint8Array;
  const packed = level === "everything" ? shown : await codedResults(inputs, chosen, shown, ticked, job);
  job.report(secret ? "Encrypting" : "Saving");
  return withStudyAndFiles(inputs, job, (api) => api.save(chosen, packed, sharing, secret));
}
