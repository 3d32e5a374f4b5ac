// The user's files, and what was read from them.

import { batch, computed, signal } from "@preact/signals";
import { type Choices, compiled, exampleFiles, type Overview, type PartSummary } from "../engine/core";
import { read } from "../engine/jobs";
import { lead, spare } from "../engine/pool";
import type { InputFile, Inputs } from "../engine/worker";
import { cancel, perform, problems } from "./activity";
import { adoptStudy, runAnalysis, session } from "./analysis";
import { goTo, section } from "./route";
import { checkOpened, locked, markSaved, mayDiscard, notes, opened } from "./saved";
import { resetView, tab } from "./view";

const NO_CHOICES: Choices = {
  table: undefined,
  roles: [],
  idColumns: [],
  samplesIn: undefined,
  kind: undefined,
  decimalMark: undefined,
  exactIds: false,
};
const EXAMPLE_UNITS = { pairs: "Household" };
const NOTHING: Inputs = { files: [], choices: NO_CHOICES };

export const inputs = signal(NOTHING);
export const overview = signal<Overview | undefined>(undefined);
export const study = computed(() => overview.value?.study);
/** Files that were refused only because their decimal mark is open. */
export const awaitingDecimalMark = signal<Inputs | undefined>(undefined);

const examples = new WeakSet<File>();
export const isExample = computed(() => inputs.value.files.some(({ file }) => examples.has(file)));

/** The inputs being read. A second drop adds to these, so that the first is not lost. */
let pending: Inputs | undefined;
let drops = 0;

const failures = (parts: PartSummary[] = []) =>
  parts.flatMap(({ name, error }) => (error ? `${name}: ${error}` : []));
const tableOf = (read?: Overview) => read?.parts.find(({ role }) => role === "table")?.name;

/** Reads the inputs. If that would spoil a study that works, the study stays and the reason is shown. */
export function load(next: Inputs, thenShowResults: boolean): void {
  pending = next;
  problems.value = [];
  awaitingDecimalMark.value = undefined;
  void perform(async (job) => {
    const { overview: found, saved } = await read(next, job).finally(() => {
      if (pending === next) pending = undefined;
    });
    const known = failures(overview.value?.parts);
    const fresh = failures(found.parts).filter((failure) => !known.includes(failure));
    if (found.parts.some((part) => part.needs_decimal_mark)) awaitingDecimalMark.value = next;
    const isSameTable = !saved && !opened.value && tableOf(found) === tableOf(overview.value);
    const lostMatch =
      thenShowResults && isSameTable && session.value?.spec.recipe.group && found.study?.mismatch;
    if (study.value && (fresh.length > 0 || lostMatch)) {
      problems.value = [...fresh, ...(lostMatch ? [lostMatch] : []), "What you had loaded is unchanged."];
      return;
    }
    batch(() => {
      if (!isSameTable) resetView();
      inputs.value = next;
      overview.value = found;
      if (saved || opened.value) notes.value = saved?.manifest.notes ?? "";
      adoptStudy(next, found.study, isSameTable, saved?.manifest.spec);
      opened.value = saved;
      locked.value = undefined;
      if (isExample.value && session.value && !isSameTable)
        session.value.spec.recipe.design.units = EXAMPLE_UNITS;
      if (saved || isExample.value) markSaved();
      const remarks = thenShowResults ? unusedNewFiles(next, found) : [];
      problems.value = [
        ...failures(found.parts),
        ...(found.study?.mismatch ? [found.study.mismatch] : remarks),
      ];
      if (!session.value?.spec.recipe.group) tab.value = "data";
      else if (thenShowResults) tab.value = "results";
    });
    await runAnalysis(job, saved !== undefined);
    if (saved) checkOpened();
  });
}

/** A file just dropped that added nothing must not look as if it had been used. */
function unusedNewFiles({ files }: Inputs, found: Overview): string[] {
  const isNew = (part: PartSummary) =>
    files.some(({ file, batch }) => batch === drops && file.name === part.name);
  return found.parts
    .filter(isNew)
    .flatMap((part) => (part.unused_because ? `${part.name}: ${part.unused_because}` : []));
}

const mayBeSaved = ({ name }: File) => /\.(hlebox|age|html)$/i.test(name);

/** A saved analysis takes the place of whatever is loaded. */
function openSaved(file: File): void {
  if (!mayDiscard()) return;
  problems.value = [];
  void perform(async (job) => {
    job.report("Reading the files");
    if ((await lead.run((api) => api.unwrap(file)))?.isLocked) locked.value = file;
    else load({ files: [{ file, batch: ++drops }], choices: NO_CHOICES }, true);
  }, "opening");
}

export function unlock(file: File, passphrase: string): void {
  problems.value = [];
  void perform(async (job) => {
    job.report("Decrypting");
    const archive = await lead.run((api) => api.unlock(file, passphrase));
    job.signal.throwIfAborted();
    openSaved(new File([archive], "analysis.hlebox"));
  }, "unlocking");
}

/** A file replaces one of the same name, and the user's files replace the example. */
export function addFiles(added: File[]): void {
  const [first] = added;
  if (!first) return;
  if (section.value === "learn") goTo("analyze");
  if (added.length === 1 && mayBeSaved(first)) openSaved(first);
  else join(added);
}

function join(added: File[]): void {
  const base = pending ?? inputs.value;
  const stays = ({ file }: InputFile) => !examples.has(file) && !added.some(({ name }) => name === file.name);
  const batch = ++drops;
  const files = [...base.files.filter(stays), ...added.map((file) => ({ file, batch }))];
  // What was said of one table need not hold for the next, so only choices tied to a kept file remain.
  const isKept = (part: string) =>
    overview.value?.parts.some(
      ({ name, file }) =>
        name === part && base.files.some((input) => stays(input) && input.file.name === file),
    );
  const { roles, idColumns } = base.choices;
  const forFiles = {
    roles: roles.filter(([part]) => isKept(part)),
    idColumns: idColumns.filter(([part]) => isKept(part)),
  };
  const table = tableOf(overview.value);
  const forTable = table && isKept(table) ? { ...base.choices, table } : NO_CHOICES;
  load({ files, choices: { ...forTable, ...forFiles } }, true);
}

export async function loadExample(): Promise<void> {
  await compiled;
  const files = exampleFiles().map(({ name, text }) => new File([text], name));
  for (const file of files) examples.add(file);
  addFiles(files);
}

/** Readies the core for the first files, unless they are here already. */
export function rehearse(): void {
  if (drops === 0) spare.run((api) => api.rehearse(NO_CHOICES)).catch(() => undefined);
}

export function removeFile(name: string): void {
  const files = inputs.value.files.filter(({ file }) => file.name !== name);
  if (files.length === 0) startOver();
  else load({ ...inputs.value, files }, false);
}

export function overrule(change: Partial<Choices>, base = inputs.value): void {
  const table = tableOf(overview.value);
  load(
    { ...base, choices: { ...base.choices, table: base === inputs.value ? table : undefined, ...change } },
    "decimalMark" in change,
  );
}

export function startOver(): void {
  if (!mayDiscard()) return;
  cancel();
  pending = undefined;
  batch(() => {
    inputs.value = NOTHING;
    overview.value = undefined;
    awaitingDecimalMark.value = undefined;
    problems.value = [];
    adoptStudy(NOTHING, undefined);
    opened.value = undefined;
    locked.value = undefined;
    notes.value = "";
    resetView();
  });
}
