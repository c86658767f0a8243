/** Shapes in the slide's level-0 pixels. Rings do not repeat their first vertex. */

import type { Box, Point } from "../viewer/stage/geometry";

export type Vertex = [x: number, y: number];
export type Ring = Vertex[];
/** Each part's outer ring, and then its holes. */
export type Polygons = Ring[][];

const ELLIPSE_VERTICES = 128;

export const vertex = (x: number, y: number): Vertex => [Math.round(100 * x) / 100, Math.round(100 * y) / 100];

export const vertexAt = ({ x_px, y_px }: Point) => vertex(x_px, y_px);

export const apart = (a: Vertex, b: Vertex) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const moved = (polygons: Polygons, [dx, dy]: Vertex): Polygons =>
  polygons.map((rings) => rings.map((ring) => ring.map(([x, y]) => vertex(x + dx, y + dy))));

/** Its sign says which way round it runs. */
export const signedArea = (ring: Ring) =>
  ring.reduce((sum, [x, y], i) => sum + ring.at(i - 1)![0] * y - x * ring.at(i - 1)![1], 0) / 2;

/** Too small where a ring crosses itself, which the server's figures allow for. */
export function sizeOf(polygons: Polygons) {
  let [area_px2, perimeter_px] = [0, 0];
  for (const rings of polygons) {
    rings.forEach((ring, hole) => {
      area_px2 += (hole ? -1 : 1) * Math.abs(signedArea(ring));
      perimeter_px += ring.reduce((sum, to, i) => sum + apart(ring.at(i - 1)!, to), 0);
    });
  }
  return { area_px2, perimeter_px };
}

export function boundsOf(polygons: Polygons): Box {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of polygons.flat(2)) {
    [box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)];
    [box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)];
  }
  return box;
}

/** Whether a ring goes round the point, in either direction. */
function encloses(ring: Ring, [x, y]: Vertex): boolean {
  let turns = 0;
  ring.forEach(([x1, y1], i) => {
    const [x0, y0] = ring.at(i - 1)!;
    if (y0 <= y !== y1 <= y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) turns += y1 > y0 ? 1 : -1;
  });
  return turns !== 0;
}

export const contains = (polygons: Polygons, point: Vertex) =>
  polygons.some(([outer, ...holes]) => encloses(outer!, point) && !holes.some((hole) => encloses(hole, point)));

export function distanceToEdge(polygons: Polygons, point: Vertex): number {
  let least = Infinity;
  for (const ring of polygons.flat()) {
    ring.forEach((to, i) => {
      const [x, y] = ring.at(i - 1)!;
      const [dx, dy] = [to[0] - x, to[1] - y];
      const along = Math.max(0, Math.min(1, ((point[0] - x) * dx + (point[1] - y) * dy) / (dx * dx + dy * dy) || 0));
      least = Math.min(least, apart(point, [x + along * dx, y + along * dy]));
    });
  }
  return least;
}

/** The rectangle between opposite corners, or the ellipse in it. Its first side runs at `radians` on the slide. */
export function boxed(
  kind: "rectangle" | "ellipse",
  from: Vertex,
  to: Vertex,
  radians: number,
  even = false,
): Polygons {
  const [cos, sin, dx, dy] = [Math.cos(radians), Math.sin(radians), to[0] - from[0], to[1] - from[1]];
  let [width, height] = [dx * cos + dy * sin, dy * cos - dx * sin];
  const side = Math.max(Math.abs(width), Math.abs(height));
  if (even) [width, height] = [width < 0 ? -side : side, height < 0 ? -side : side];
  const turns = Array.from({ length: ELLIPSE_VERTICES }, (_, i) => (2 * Math.PI * i) / ELLIPSE_VERTICES);
  const shares: Ring =
    kind === "ellipse"
      ? turns.map((turn) => [(1 + Math.cos(turn)) / 2, (1 + Math.sin(turn)) / 2])
      : [
          [0, 0],
          [1, 0],
          [1, 1],
          [0, 1],
        ];
  const placed = ([u, v]: Vertex) =>
    vertex(from[0] + u * width * cos - v * height * sin, from[1] + u * width * sin + v * height * cos);
  return [[shares.map(placed)]];
}

/** The corners of what `boxed` made, starting with `from`. */
export function cornersOf(kind: "rectangle" | "ellipse", ring: Ring): Ring {
  if (kind === "rectangle") return ring;
  const [right, bottom, left, top] = [0, 1, 2, 3].map((quarter) => ring[Math.floor((quarter * ring.length) / 4)]!);
  const [x, y] = [(left![0] + right![0]) / 2, (left![1] + right![1]) / 2];
  const sides = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return sides.map(([a, b]) => vertex(a![0] + b![0] - x, a![1] + b![1] - y));
}
