/** The places where a shape can be taken hold of, and what dragging each does to it. */

import type { Box } from "../viewer/stage/geometry";
import { apart, boxed, cornersOf, vertex, type Polygons, type Ring, type Vertex } from "./geometry";
import type { Region } from "./region";

export interface Handle {
  at: Vertex;
  /** It lies on an edge, and becomes a vertex when it is dragged. */
  adds?: boolean;
  draggedTo: (to: Vertex) => Polygons;
  /** Without its vertex, where enough are left. */
  removed?: () => Polygons;
}

const SPACING_PX = 18;

/** Those within the box, at a scale of so many screen pixels for each of the slide's. */
export function handlesOf({ kind, role, polygons }: Region, scale: number, box: Box): Handle[] {
  if (role === "rejected") return [];
  const handles =
    kind === "polygon"
      ? polygons.flatMap((rings) =>
          rings.flatMap((ring) =>
            ofRing(ring, SPACING_PX / scale, (changed) =>
              polygons.map((part) => part.map((other) => (other === ring ? changed : other))),
            ),
          ),
        )
      : ofCorners(kind, cornersOf(kind, polygons[0]![0]!));
  return handles.filter(({ at: [x, y] }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}

function ofCorners(kind: "rectangle" | "ellipse", corners: Ring): Handle[] {
  const radians = Math.atan2(corners[1]![1] - corners[0]![1], corners[1]![0] - corners[0]![0]);
  return corners.map((at, i) => ({ at, draggedTo: (to) => boxed(kind, corners.at(i - 2)!, to, radians) }));
}

/** A traced outline has more vertices than fit the screen. Those between two handles follow the one that is dragged. */
function ofRing(ring: Ring, spacing: number, within: (changed: Ring) => Polygons): Handle[] {
  const held = [0];
  ring.forEach((point, i) => {
    if (Math.min(apart(point, ring[held.at(-1)!]!), apart(point, ring[0]!)) >= spacing) held.push(i);
  });
  if (held.length < 3) return [];
  const steps = (from: number, to: number) => (to - from + ring.length) % ring.length;
  return held.flatMap((own, i) => {
    const [at, before, after] = [ring[own]!, held.at(i - 1)!, held[(i + 1) % held.length]!];
    const share = (other: number) =>
      Math.max(0, 1 - steps(other, own) / steps(before, own), 1 - steps(own, other) / steps(own, after));
    const corner: Handle = {
      at,
      draggedTo: ([x, y]) =>
        within(ring.map((p, other) => vertex(p[0] + share(other) * (x - at[0]), p[1] + share(other) * (y - at[1])))),
      removed: held.length > 3 ? () => within(ring.filter((_, other) => !share(other))) : undefined,
    };
    const next = ring[after]!;
    if (steps(own, after) > 1 || apart(at, next) < 2 * spacing) return [corner];
    const middle = vertex((at[0] + next[0]) / 2, (at[1] + next[1]) / 2);
    return [corner, { at: middle, adds: true, draggedTo: (to) => within(ring.toSpliced(own + 1, 0, to)) }];
  });
}
