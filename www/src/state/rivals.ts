// Whether dropped files compete with loaded ones, and the ways to settle it.
//
// Each way is a plain set of files and choices that has been read on trial. So it is known to work before it is
// offered, and the command resolves it as the page does.

import type { Choices, Overview, PartSummary } from "../engine/core";
import { type Inputs, type Job, read } from "../engine/jobs";
import { choicesForTable, isInUse, NO_INPUTS, tableOf, withoutFiles, withoutParts, withRole } from "./inputs";

/** Some inputs, and what the core read from them. */
export interface Trial {
  inputs: Inputs;
  overview: Overview;
}

export interface Drop {
  files: File[];
  /** The user's answer, if one of the files left its decimal mark open. */
  answer?: Pick<Choices, "table" | "decimalMark">;
}

export interface Replacement extends Trial {
  replaced: PartSummary[];
}

export interface Contest {
  /** The loaded parts whose name or job a dropped file shares. */
  rivals: PartSummary[];
  /** The dropped files beside the loaded ones, less those of the same name. */
  together: Trial;
  /** Present if the loaded and the dropped files can all be in use at once. */
  addition?: Trial;
  replacements: Replacement[];
  /** The replacements in which a dropped file cannot be read. */
  failed: Trial[];
}

export function withDrop({ files, choices }: Inputs, drop: Drop): Inputs {
  const answered = drop.answer && { ...choicesForTable(choices, drop.answer.table), ...drop.answer };
  return { files: [...files, ...drop.files], choices: answered ?? choices };
}

export const alone = (drop: Drop) => withDrop(NO_INPUTS, drop);

export const droppedParts = ({ parts }: Overview, drop: Drop) =>
  parts.filter(({ file }) => drop.files.some(({ name }) => name === file));

function jobOf({ role, looks_like_table }: PartSummary): string {
  if (role === "efficiencies" || role === "mock") return "calibration";
  return role === "unused" && looks_like_table ? "table" : role;
}

/** The loaded parts that a dropped part could replace, in groups that would go together. */
function rivalsOf(part: PartSummary, loaded: PartSummary[], together: Overview): PartSummary[][] {
  const job = jobOf(part);
  const doing = (wanted: string) => loaded.filter((other) => jobOf(other) === wanted);
  const metadata = doing("metadata").filter(isInUse);
  if (job === "metadata") {
    const files = metadata.map((other) => [other]);
    // A file of numbers could as well be the table of another study.
    return part.looks_like_table ? [...files, doing("table")] : files;
  }
  // Metadata with many numbers passes for the table until the real one comes, and then only steps down.
  const stepsDown = (other: PartSummary) =>
    job === "table" &&
    part.looks_like_table &&
    !other.looks_like_table &&
    metadata.length === 0 &&
    together.parts.some((now) => now.name === other.name && now.role === "metadata" && isInUse(now));
  const others = job === "unused" ? [] : doing(job).filter((other) => !stepsDown(other));
  return job === "table" || others.some(isInUse) ? [others] : [];
}

export async function contest(loaded: Trial, drop: Drop, job: Job): Promise<Contest> {
  const attempt = async (inputs: Inputs) => ({ inputs, overview: (await read(inputs, job)).overview });
  const { parts } = loaded.overview;
  const names = drop.files.map(({ name }) => name);
  const namesakes = parts.filter(({ file }) => names.includes(file));
  const others = parts.filter((part) => !namesakes.includes(part));
  const base = withoutFiles(loaded.inputs, parts, names);
  const together = await attempt(withDrop(base, drop));

  const groups = droppedParts(together.overview, drop)
    .filter((part) => !namesakes.some((old) => old.file === part.file && jobOf(old) === jobOf(part)))
    .flatMap((part) => rivalsOf(part, others, together.overview))
    .filter((group) => group.length > 0);
  const displaced = [...new Set(groups.flat())];
  const rivals = [...namesakes, ...displaced];
  if (rivals.length === 0) return { rivals, together, replacements: [], failed: [] };

  const usesAll = ({ overview }: Trial) =>
    droppedParts(overview, drop).every((part) => isInUse(part) || jobOf(part) === "unused") &&
    droppedParts(overview, drop).some(isInUse) &&
    overview.parts.every(
      (now) => isInUse(now) || !others.some((old) => old.name === now.name && isInUse(old)),
    );
  let addition = namesakes.length === 0 ? together : undefined;
  const table = tableOf(loaded.overview);
  if (addition && !usesAll(addition) && table && tableOf(together.overview)?.name !== table.name)
    addition = await attempt({
      ...together.inputs,
      choices: withRole(together.inputs.choices, [table], "table"),
    });

  const replacements: Replacement[] = [];
  const failed: Trial[] = [];
  const isOnePart = droppedParts(together.overview, drop).length === 1 && namesakes.length === 0;
  for (const group of isOnePart ? groups : [displaced]) {
    const trial =
      group.length > 0 ? await attempt(withDrop(withoutParts(base, others, group), drop)) : together;
    if (droppedParts(trial.overview, drop).some(({ error }) => error)) failed.push(trial);
    else replacements.push({ ...trial, replaced: [...namesakes, ...group] });
  }
  return {
    rivals,
    together,
    addition: addition && usesAll(addition) ? addition : undefined,
    replacements,
    failed,
  };
}
