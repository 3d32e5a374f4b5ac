// What the user is looking at. Nothing here changes a result.

import { computed, effect, signal } from "@preact/signals";
import { defaultSettings, type Exhibit, type Query } from "../engine/core";
import { analysed, results } from "./analysis";
import { changeViews, viewSetting } from "./settings";

export type Tab = "data" | "overview" | "results" | "compare" | "calibration" | "share";

export const tab = signal<Tab>("results");

export const query = viewSetting("query");
export const logAxis = viewSetting("logAxis");
export const biasFactor = viewSetting("biasFactor");
/** The width of charts in files, in millimetres. */
export const figureWidth = viewSetting("chartWidth");
const selectedName = viewSetting("feature");

/** What the other views have shown of this analysis, by title. It goes into the manuscript's archive. */
export const seenExhibits = new Map<string, Exhibit>();
analysed.subscribe(() => seenExhibits.clear());

/** The query as it applies to the present results, which may lack its rank, filter or column. */
export const activeQuery = computed(() => results.value?.fitQuery(query.value) ?? query.value);
export const adjustment = computed(() => activeQuery.value.adjustment);

/** The features in the table, in its order. */
export const listed = computed(() => results.value?.select(query.value) ?? new Uint32Array());

const strongest = computed(() => results.value?.select(defaultSettings().views.query)[0]);
export const selected = computed(
  () =>
    (selectedName.value === undefined ? undefined : results.value?.find(selectedName.value)) ??
    strongest.value,
);

export function select(feature: number): void {
  changeViews({ feature: results.value?.detail(feature).name });
}

export function changeQuery(change: Partial<Query>): void {
  changeViews({ query: { ...query.value, ...change } });
}

/** The search and the selection belong to one table. */
export function resetView(): void {
  changeViews({ query: defaultSettings().views.query, feature: undefined });
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
export const isDark = signal(systemTheme.matches);
systemTheme.addEventListener("change", ({ matches }) => {
  isDark.value = matches;
});
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
