// The two answers to the question of what a number such as 1,234 means.

import type { Choices } from "../../engine/core";

export function DecimalMarkButtons({ onChoose }: { onChoose(change: Partial<Choices>): void }) {
  return (
    <div class="row">
      <button type="button" onClick={() => onChoose({ decimalMark: "point" })}>
        Decimal point: 1,234.5
      </button>
      <button type="button" onClick={() => onChoose({ decimalMark: "comma" })}>
        Decimal comma: 1.234,5
      </button>
    </div>
  );
}
