import type { Rect } from "../../engine/core";

export interface Point {
  x: number;
  y: number;
}

const STRIDE = 5;
/** How near a point the pointer must be, in pixels. */
const REACH = 12;

/** Where a chart drew each feature or tip: its index, then left, top, right and bottom. */
export class Spots {
  private numbers: Float32Array;

  constructor(numbers: Float32Array, magnify: number) {
    this.numbers =
      magnify === 1 ? numbers : numbers.map((number, index) => (index % STRIDE ? number * magnify : number));
  }

  private at(index: number): number {
    return this.numbers[index] as number;
  }

  nearest({ x, y }: Point): number | undefined {
    let nearest: number | undefined;
    let least = REACH ** 2;
    for (let start = 0; start < this.numbers.length; start += STRIDE) {
      const across = Math.max(this.at(start + 1) - x, 0, x - this.at(start + 3));
      const down = Math.max(this.at(start + 2) - y, 0, y - this.at(start + 4));
      const distance = across * across + down * down;
      if (distance <= least) {
        least = distance;
        nearest = this.at(start);
      }
    }
    return nearest;
  }

  rectOf(spot: number): Rect | undefined {
    for (let start = 0; start < this.numbers.length; start += STRIDE) {
      if (this.at(start) !== spot) continue;
      return {
        left: this.at(start + 1),
        top: this.at(start + 2),
        right: this.at(start + 3),
        bottom: this.at(start + 4),
      };
    }
    return undefined;
  }
}
