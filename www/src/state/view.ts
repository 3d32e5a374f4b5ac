// What the user is looking at. Nothing here changes a result.

import { computed, effect, signal } from "@preact/signals";
import type { Query } from "../engine/core";
import { results, summary } from "./analysis";

const FIRST_QUERY: Query = {
  search: "",
  show: "all",
  rank: undefined,
  sortBy: "p_hle",
  descending: false,
  adjustment: "none",
};

export const tab = signal<"data" | "results">("results");
export const query = signal(FIRST_QUERY);
export const adjustment = computed(() => query.value.adjustment);
export const logAxis = signal(true);

/** Kept by name, so that it outlasts a change of settings. */
const selectedName = signal<string | undefined>(undefined);

/** The query, less a rank that the present results lack. */
export const activeQuery = computed((): Query => {
  const { rank } = query.value;
  return rank && !summary.value?.ranks.some((count) => count.rank === rank)
    ? { ...query.value, rank: undefined }
    : query.value;
});

/** The features in the table, in its order. */
export const listed = computed(() => results.value?.select(activeQuery.value) ?? new Uint32Array());

const strongest = computed(() => results.value?.select(FIRST_QUERY)[0]);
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
