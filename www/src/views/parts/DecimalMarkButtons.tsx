// The two answers to the question of what a number such as 1,234 means.

import type { DecimalMark } from "../../engine/core";

export function DecimalMarkButtons({ onChoose }: { onChoose(mark: DecimalMark): void }) {
  return (
    <div class="row">
      <button type="button" onClick={() => onChoose("point")}>
        Decimal point: 1,234.5
      </button>
      <button type="button" onClick={() => onChoose("comma")}>
        Decimal comma: 1.234,5
      </button>
    </div>
  );
}
