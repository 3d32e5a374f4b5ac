// A link that holds settings, and never data or any name from it.

import { linkText, type Settings, settingsOfLink } from "../engine/core";
import { parameters } from "./route";

/** Returns undefined if the address has none, or they are mangled. */
export function linkedSettings(): Settings | undefined {
  const text = parameters.peek().get("settings");
  return text ? settingsOfLink(text) : undefined;
}

/** A path on this computer would be of no use to others, and may hold a name. */
export function linkTo(settings: Settings): string {
  const address = location.protocol === "file:" ? "" : location.origin + location.pathname;
  return `${address}#analyze?${new URLSearchParams({ settings: linkText(settings) })}`;
}
