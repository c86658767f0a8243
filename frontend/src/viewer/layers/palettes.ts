/** The colours that go on tissue. They are the same in both themes. */

export const RAMPS = {
  /** Viridis. It is safe for colour-blind readers, its high end is no colour of H&E, and it is not that of risk. */
  amount: "#440154 #472d7b #3b528b #2c728e #21918c #28ae80 #5ec962 #addc30 #fde725".split(" "),
  /** Those of the charts. */
  risk: "#2166ac #92c5de #f7f7f7 #f4a582 #b2182b".split(" "),
  class: "#1b7837 #a6dba0 #f7f7f7 #c2a5cf #762a83".split(" "),
};

/** Okabe and Ito's, for things with names. More could not be told apart. */
export const KINDS = "#e69f00 #56b4e9 #009e73 #f0e442 #0072b2 #d55e00 #cc79a7 #000000".split(" ");
export const OTHER_KINDS = "#bbbbbb";

export const rgbOf = (hex: string) => hex.match(/\w\w/g)!.map((channel) => parseInt(channel, 16));

/** The colour at a share of the way along evenly spaced ones. */
export function colourAt(colours: string[], share: number): number[] {
  const along = share * (colours.length - 1);
  const [from, to] = [rgbOf(colours[Math.floor(along)]!), rgbOf(colours[Math.ceil(along)]!)];
  return from.map((channel, i) => Math.round(channel + (to[i]! - channel) * (along % 1)));
}

/** From 0 to 1. Equal values share the mean of their ranks, so that a flat map looks flat. */
export function percentiles(values: ArrayLike<number>): Float32Array {
  const sorted = Float64Array.from(values).sort();
  function countWhile(holds: (other: number) => boolean) {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (holds(sorted[middle]!)) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  return Float32Array.from(values, (value) => {
    const below = countWhile((other) => other < value);
    const last = sorted[below + 1] === value ? countWhile((other) => other <= value) - 1 : below;
    return sorted.length > 1 ? (below + last) / 2 / (sorted.length - 1) : 0.5;
  });
}
