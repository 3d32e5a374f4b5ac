import type { Rank } from "../../engine/core";

const wholeNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export const grouped = (value: number) => (Math.abs(value) < 100 ? threeDigits : wholeNumbers).format(value);
export const counted = (count: number, noun: string) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const rankName = (rank: Rank) =>
  rank === "asv" ? "ASV" : rank.charAt(0).toUpperCase() + rank.slice(1);

/** Three significant digits, or the whole number. */
export function rounded(value: number): string {
  if (Number.isNaN(value)) return "NA";
  return (value !== 0 && Math.abs(value) < 1e-4 ? value.toExponential(1) : grouped(value)).replaceAll(
    "-",
    "−",
  );
}
