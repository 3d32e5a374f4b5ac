// Everything for a manuscript, as one archive.

import { Archive, commandFor, type Results, type Summary, sheetTsv, sheetXlsx } from "../../engine/core";
import type { Job } from "../../engine/jobs";
import type { Session } from "../../state/analysis";
import { choicesForCommand } from "../../state/inputs";
import { opened } from "../../state/saved";
import { settings } from "../../state/settings";
import { overview } from "../../state/study";
import { adjustment, seenExhibits } from "../../state/view";
import { chartOf, type Drawable, figureOf } from "../charts/drawable";
import { captionOf, chartFile, FORMATS } from "../charts/files";

export function commandOf({ inputs, spec }: Session): string {
  return commandFor(
    inputs.files.map(({ name }) => name),
    choicesForCommand(inputs, overview.value),
    { ...settings.value, spec },
    opened.value !== undefined,
  );
}

export async function manuscript(
  results: Results,
  { contrasts }: Summary,
  session: Session,
  job: Job,
): Promise<Uint8Array> {
  const archive = new Archive();
  const addText = (name: string, text: string) => archive.add(name, new TextEncoder().encode(text));
  const each = contrasts.map(([contrast]) => results.through(contrast));
  try {
    addText("methods.txt", results.methods());
    addText("command.sh", `${commandOf(session)}\n`);
    archive.add("tables/results.tsv", results.tsv(adjustment.value));
    archive.add("tables/results.xlsx", results.xlsx(adjustment.value));
    const charts = each.flatMap((own, index) =>
      own
        .standardCharts(settings.value.views)
        .map(({ name, chart }): [string, Drawable, string] => [
          each.length > 1 ? `contrast-${index + 1}-${name}` : name,
          chartOf(own, chart),
          "",
        ]),
    );
    for (const { notes, figures, sheets } of seenExhibits.values()) {
      for (const { name, content } of figures)
        charts.push([name, figureOf(content), notes.map(({ text }) => ` ${text}`).join("")]);
      for (const { name, content } of sheets) {
        archive.add(`tables/${name}.tsv`, sheetTsv(content));
        archive.add(`tables/${name}.xlsx`, sheetXlsx(content));
      }
    }
    addText(
      "captions.txt",
      charts.map(([name, drawable, more]) => `${name}\n${captionOf(drawable)}${more}\n`).join("\n"),
    );
    for (const [index, [name, drawable]] of charts.entries()) {
      job.report("Drawing the charts", index / charts.length);
      for (const format of FORMATS)
        archive.add(`charts/${name}.${format}`, await chartFile(drawable, format));
      job.signal.throwIfAborted();
    }
  } catch (error) {
    archive.free();
    throw error;
  } finally {
    for (const own of each) own.free();
  }
  return archive.finish();
}
