// What the user is looking at. Nothing here changes a result.

import { computed, effect, signal } from "@preact/signals";
import type { Exhibit, Query, Test, VolcanoForm } from "../engine/core";
import { analysed, results, summary } from "./analysis";

const FIRST_QUERY: Query = {
  search: "",
  show: "all",
  rank: undefined,
  sortBy: "p_hle",
  descending: false,
  adjustment: "none",
};

export type Tab = "data" | "overview" | "results" | "compare" | "calibration" | "share";

export const tab = signal<Tab>("results");
export const query = signal(FIRST_QUERY);
/** A model's is a setting, since it decides the markers. */
export const adjustment = computed(() => summary.value?.adjustment ?? query.value.adjustment);
const leadColumn = computed(() => (summary.value?.adjustment ? "p" : "p_hle"));
export type ChartView = "volcano" | "forest" | "boxes" | "tipping";
export const chartView = signal<ChartView>("volcano");
export const volcanoAxes = signal<{ form: VolcanoForm; test: Test }>({ form: "effect", test: "hle" });
/** Of charts in files, in millimetres. */
export const figureWidth = signal(180);
/** What the other views have shown of this analysis, by title. It goes into the manuscript's archive. */
export const seenExhibits = new Map<string, Exhibit>();
analysed.subscribe(() => seenExhibits.clear());
export const logAxis = signal(true);

/** Kept by name, so that it outlasts a change of settings. */
const selectedName = signal<string | undefined>(undefined);

/** The factor of bias that the tipping chart picks out. */
export const biasFactor = signal(2);

/** The query, less a rank or a filter that the present results lack. */
export const activeQuery = computed((): Query => {
  const { rank, show, sortBy } = query.value;
  const { ranks = [], tests = [], has_tipping_points } = summary.value ?? {};
  const isModel = summary.value?.adjustment !== undefined;
  const isSortable =
    sortBy === "feature" || results.value?.headings(adjustment.value).some(({ id }) => id === sortBy);
  const isGone =
    show === (isModel ? "onlyPresence" : "flagged") ||
    (typeof show === "object" &&
      (("survives" in show && !has_tipping_points) ||
        ("significant" in show && !tests.some(([test]) => test === show.significant))));
  return {
    ...query.value,
    ...(!isSortable && { sortBy: leadColumn.value, descending: false }),
    adjustment: adjustment.value,
    rank: ranks.find((count) => count.rank === rank)?.rank,
    show: isGone ? "all" : show,
  };
});

/** The features in the table, in its order. */
export const listed = computed(() => results.value?.select(activeQuery.value) ?? new Uint32Array());

const strongest = computed(() => results.value?.select({ ...FIRST_QUERY, sortBy: leadColumn.value })[0]);
export const selected = computed(
  () =>
    (selectedName.value === undefined ? undefined : results.value?.find(selectedName.value)) ??
    strongest.value,
);

export function select(feature: number): void {
  selectedName.value = results.value?.detail(feature).name;
}

export function changeQuery(change: Partial<Query>): void {
  query.value = { ...query.value, ...change };
}

export function resetView(): void {
  query.value = FIRST_QUERY;
  selectedName.value = undefined;
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
export const isDark = signal(systemTheme.matches);
systemTheme.addEventListener("change", ({ matches }) => {
  isDark.value = matches;
});
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});
