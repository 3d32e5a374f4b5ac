// All that the user has chosen, as one value. It is what is saved, opened, linked to and put in the command.
//
// Its `spec` decides the results, and is changed through `./analysis`, which then runs again. Its `views` only
// decide what is on show.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { defaultSettings, type Settings, type Views } from "../engine/core";

/** It is undefined until something is chosen, since the core that knows the defaults is still loading at first. */
const chosen = signal<Settings | undefined>(undefined);

export const settings = computed(() => chosen.value ?? defaultSettings());
export const spec = computed(() => settings.value.spec);

/** One of the views' settings. Whatever reads it is not disturbed when another one changes. */
export function viewSetting<Key extends keyof Views>(key: Key): ReadonlySignal<Views[Key]> {
  return computed(() => settings.value.views[key]);
}

export const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** A half that equals the present one keeps its identity, so that nothing which depends on it runs again. */
export function replaceSettings(next: Settings): void {
  const present = settings.peek();
  chosen.value = {
    spec: isSame(next.spec, present.spec) ? present.spec : next.spec,
    views: isSame(next.views, present.views) ? present.views : next.views,
  };
}

export function resetSettings(): void {
  chosen.value = undefined;
}

export function changeViews(change: Partial<Views>): void {
  const present = settings.peek();
  replaceSettings({ ...present, views: { ...present.views, ...change } });
}

/** Turns one entry of a list of switches on or off. */
export function switched(switches: [string, boolean][], key: string, isOn: boolean): [string, boolean][] {
  return [...new Map(switches).set(key, isOn)];
}
