// The part of the page on show, which lives in the URL's fragment so that it can be linked to.

import { computed, signal } from "@preact/signals";

export type Section = "analyze" | "simulate" | "learn";

/** Browsers refuse too many changes of the address in a row. */
const ADDRESS_DELAY = 250;

const fragment = signal(location.hash.slice(1));
let pending: ReturnType<typeof setTimeout> | undefined;

addEventListener("hashchange", () => {
  clearTimeout(pending);
  fragment.value = location.hash.slice(1);
  scrollTo(0, 0);
});

/** Such as `learn/zeros`, less what follows a question mark. */
const path = computed(() => (fragment.value.split("?")[0] as string).split("/"));
export const section = computed(
  (): Section => (path.value[0] === "simulate" || path.value[0] === "learn" ? path.value[0] : "analyze"),
);
export const page = computed(() => path.value[1]);
export const parameters = computed(() => new URLSearchParams(fragment.value.split("?")[1]));

export function goTo(next: string): void {
  clearTimeout(pending);
  fragment.value = next;
  if (location.hash.slice(1) !== next) location.hash = next;
}

/** Changes the parameters without a new entry in the history. */
export function setParameters(next: URLSearchParams): void {
  fragment.value = [path.value.join("/"), next.toString()].filter(Boolean).join("?");
  clearTimeout(pending);
  pending = setTimeout(() => history.replaceState(null, "", `#${fragment.value}`), ADDRESS_DELAY);
}
