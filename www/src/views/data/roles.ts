// What each file is for, in words.

import type { Overview, Role } from "../../engine/core";
import { isInUse } from "../../state/inputs";

export const ROLE_NAMES: Record<Role, string> = {
  table: "Feature table",
  metadata: "Sample metadata",
  taxonomy: "Taxonomy",
  tree: "Tree",
  efficiencies: "Efficiencies",
  mock: "Known mock composition",
  unused: "Not used",
};

/** Each file or sheet in use with its role, the table first. */
export function filesInUse({ parts }: Overview): string {
  const order = Object.keys(ROLE_NAMES);
  return parts
    .filter(isInUse)
    .toSorted((one, other) => order.indexOf(one.role) - order.indexOf(other.role))
    .map(({ name, role }) => `${name} (${ROLE_NAMES[role].toLowerCase()})`)
    .join(", ");
}
