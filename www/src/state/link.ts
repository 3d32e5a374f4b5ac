// A link that holds settings, and never data or any name from it.

import { type Spec, withoutNames } from "../engine/core";
import { parameters } from "./route";

/** Undefined if there are none, or they are mangled. */
export function linkedSpec(): Spec | undefined {
  const text = parameters.peek().get("settings");
  try {
    return text ? withoutNames(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

/** A path on this computer would be of no use to others, and may hold a name. */
export function linkTo(spec: Spec): string {
  const address = location.protocol === "file:" ? "" : location.origin + location.pathname;
  return `${address}#analyze?${new URLSearchParams({ settings: JSON.stringify(withoutNames(spec)) })}`;
}
