/** Thousands of shapes in a few flat arrays, so that they load, are culled and are let go at no cost. */

import type { Box } from "../viewer/stage/geometry";
import { contains, distanceToEdge, signedArea, vertex, type Polygons, type Vertex } from "./geometry";

export interface Figures {
  count: number;
  /** Where each figure's parts, each part's rings and each ring's vertices start, with the total last. */
  firstPart: ArrayLike<number>;
  firstRing: ArrayLike<number>;
  firstVertex: ArrayLike<number>;
  /** Rings repeat their first vertex, and holes run the other way round. */
  xy: ArrayLike<number>;
  /** Left, top, right and bottom of each. */
  bounds: Float32Array;
}

export interface Outlines extends Figures {
  classes: string[];
  classOf: Uint32Array;
  predicted: Uint32Array;
}

type Header = { classes: string[] } & Record<"objects" | "parts" | "rings" | "vertices", number>;

/** As `slidesage.outlines.packing` writes them. */
export function unpacked(buffer: ArrayBuffer): Outlines {
  let offset = 4 + new DataView(buffer).getUint32(0, true);
  const { classes, objects, parts, rings, vertices } = JSON.parse(
    new TextDecoder().decode(buffer.slice(4, offset)),
  ) as Header;
  function next(length: number) {
    offset += 4 * length;
    return new Uint32Array(buffer, offset - 4 * length, length);
  }
  const described = { classes, classOf: next(objects), predicted: next(objects) };
  const starts = { firstPart: next(objects + 1), firstRing: next(parts + 1), firstVertex: next(rings + 1) };
  return {
    ...described,
    ...bounded({ count: objects, ...starts, xy: new Float32Array(buffer, offset, 2 * vertices) }),
  };
}

export function figuresOf(shapes: Polygons[]): Figures {
  const [firstPart, firstRing, firstVertex, xy] = [[0], [0], [0], [] as number[]];
  for (const polygons of shapes) {
    for (const rings of polygons) {
      rings.forEach((given, hole) => {
        const ring = signedArea(given) < 0 === hole > 0 ? given : given.toReversed();
        for (const point of [...ring, ring[0]!]) xy.push(...point);
        firstVertex.push(xy.length / 2);
      });
      firstRing.push(firstVertex.length - 1);
    }
    firstPart.push(firstRing.length - 1);
  }
  return bounded({ count: shapes.length, firstPart, firstRing, firstVertex, xy });
}

function bounded(figures: Omit<Figures, "bounds">): Figures {
  const { count, firstPart, firstRing, firstVertex, xy } = figures;
  const bounds = new Float32Array(4 * count);
  for (let i = 0, at = 0; i < count; i++) {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const end = 2 * firstVertex[firstRing[firstPart[i + 1]!]!]!; at < end; at += 2) {
      left = Math.min(left, xy[at]!);
      right = Math.max(right, xy[at]!);
      top = Math.min(top, xy[at + 1]!);
      bottom = Math.max(bottom, xy[at + 1]!);
    }
    bounds.set([left, top, right, bottom], 4 * i);
  }
  return { ...figures, bounds };
}

const between = (starts: ArrayLike<number>, i: number) =>
  Array.from({ length: starts[i + 1]! - starts[i]! }, (_, n) => starts[i]! + n);

export const polygonsOf = ({ firstPart, firstRing, firstVertex, xy }: Figures, figure: number): Polygons =>
  between(firstPart, figure).map((part) =>
    between(firstRing, part).map((ring) =>
      between(firstVertex, ring)
        .slice(0, -1)
        .map((at) => vertex(xy[2 * at]!, xy[2 * at + 1]!)),
    ),
  );

export function figuresIn({ count, bounds }: Figures, { left, top, right, bottom }: Box): number[] {
  const found = [];
  for (let i = 0, at = 0; i < count; i++, at += 4) {
    if (bounds[at]! <= right && bounds[at + 1]! <= bottom && bounds[at + 2]! >= left && bounds[at + 3]! >= top)
      found.push(i);
  }
  return found;
}

export const extentOf = ({ bounds }: Figures, i: number) =>
  Math.max(bounds[4 * i + 2]! - bounds[4 * i]!, bounds[4 * i + 3]! - bounds[4 * i + 1]!);

/** Those that hold the point, and those whose edge is within reach of it. */
export function figuresAt(figures: Figures, point: Vertex, reach: number) {
  const [x, y] = point;
  return figuresIn(figures, { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach }).flatMap(
    (figure) => {
      const polygons = polygonsOf(figures, figure);
      const inside = contains(polygons, point);
      return inside || distanceToEdge(polygons, point) <= reach
        ? [{ figure, inside, extent: extentOf(figures, figure) }]
        : [];
    },
  );
}

/** The figure that an outline's polygons were taken from, if it is among these. */
export function figureLike(figures: Figures, polygons: Polygons): number | undefined {
  const [x, y] = polygons[0]![0]![0]!;
  const written = JSON.stringify(polygons);
  const near = figuresIn(figures, { left: x - 1, top: y - 1, right: x + 1, bottom: y + 1 });
  return near.find((figure) => JSON.stringify(polygonsOf(figures, figure)) === written);
}
