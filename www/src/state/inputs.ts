// Changing a set of files, and keeping what the user said of them in step.

import type { Choices, Overview, PartSummary, Role } from "../engine/core";
import type { Inputs } from "../engine/jobs";

export const NO_CHOICES: Choices = {
  table: undefined,
  roles: [],
  idColumns: [],
  samplesIn: undefined,
  kind: undefined,
  decimalMark: undefined,
  exactIds: false,
};
export const NO_INPUTS: Inputs = { files: [], choices: NO_CHOICES };

export const tableOf = (overview?: Overview) => overview?.parts.find(({ role }) => role === "table");

export const isInUse = (part: PartSummary) => part.role !== "unused" && !part.error && !part.unused_because;

export const failures = (parts: PartSummary[] = []) =>
  parts.flatMap(({ name, error }) => (error ? `${name}: ${error}` : []));

/** The orientation, kind and decimal mark that were chosen for one table need not hold for another. */
export function choicesForTable(choices: Choices, table: string | undefined): Choices {
  if (choices.table === table) return choices;
  return { ...choices, table, samplesIn: undefined, kind: undefined, decimalMark: undefined };
}

export function withRole(choices: Choices, parts: PartSummary[], role: Role): Choices {
  const names = parts.map(({ name }) => name);
  // There is one table, so choosing another frees the last.
  const others = choices.roles.filter(
    ([name, chosen]) => !names.includes(name) && !(role === "table" && chosen === "table"),
  );
  return { ...choices, roles: [...others, ...names.map((name): [string, Role] => [name, role])] };
}

/** `parts` are those that were read from the inputs. */
export function withoutFiles({ files, choices }: Inputs, parts: PartSummary[], names: string[]): Inputs {
  const stays = (name?: string) => parts.some((part) => part.name === name && !names.includes(part.file));
  return {
    files: files.filter(({ name }) => !names.includes(name)),
    choices: {
      ...choicesForTable(choices, stays(choices.table) ? choices.table : undefined),
      roles: choices.roles.filter(([name]) => stays(name)),
      idColumns: choices.idColumns.filter(([name]) => stays(name)),
    },
  };
}

/** A file goes if nothing else in it is in use. Otherwise it stays, and these sheets or entries are set aside. */
export function withoutParts(inputs: Inputs, parts: PartSummary[], unwanted: PartSummary[]): Inputs {
  const stays = (part: PartSummary) => isInUse(part) && !unwanted.includes(part);
  const touched = unwanted.map(({ file }) => file);
  const emptied = touched.filter((file) => !parts.some((part) => part.file === file && stays(part)));
  // The idle sheets are set aside too, or one of them could take over the job that was freed.
  const idle = parts.filter((part) => touched.includes(part.file) && !stays(part));
  return withoutFiles({ ...inputs, choices: withRole(inputs.choices, idle, "unused") }, parts, emptied);
}

/** The page goes on without a file that fails, but the command stops unless it is told to set that file aside. */
export function choicesForCommand({ choices }: Inputs, overview: Overview | undefined): Choices {
  const failed = overview?.parts.filter(({ error }) => error) ?? [];
  return withRole(choicesForTable(choices, tableOf(overview)?.name), failed, "unused");
}
