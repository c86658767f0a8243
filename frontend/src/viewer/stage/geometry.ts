/** Between the slide's level-0 pixels and the screen. Nothing else uses OpenSeadragon's own coordinates. */

import OpenSeadragon from "openseadragon";
import type { Square } from "../../app/links";

export interface Point {
  x_px: number;
  y_px: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The middle of the view, how many screen pixels one of the slide's takes, and the turn clockwise. */
export interface Position extends Point {
  scale: number;
  degrees: number;
}

export interface View {
  /** From the slide's pixels to CSS pixels, counted from the pane's top left corner. */
  matrix: DOMMatrix;
  scale: number;
  /** Of the slide's pixels: it holds all that is in view. */
  box: Box;
}

/** As drawn at this instant, also in the middle of an animation. */
export function viewOf({ viewport }: OpenSeadragon.Viewer): View {
  const origin = viewport.imageToViewerElementCoordinates(new OpenSeadragon.Point(0, 0));
  const scale = viewport.viewportToImageZoom(viewport.getZoom(true));
  const matrix = new DOMMatrix().translate(origin.x, origin.y).rotate(viewport.getRotation(true)).scale(scale);
  const [back, size] = [matrix.inverse(), viewport.getContainerSize()];
  const corners = [0, size.x].flatMap((x) => [0, size.y].map((y) => back.transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const box = { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  return { matrix, scale, box };
}

/** Where the view is going to come to rest, or else where it is `now`. */
export function positionOf({ viewport }: OpenSeadragon.Viewer, now = false): Position {
  const { x, y } = viewport.viewportToImageCoordinates(viewport.getCenter(now));
  const degrees = OpenSeadragon.positiveModulo(viewport.getRotation(now), 360);
  return { x_px: x, y_px: y, scale: viewport.viewportToImageZoom(viewport.getZoom(now)), degrees };
}

export function slidePoint({ viewport }: OpenSeadragon.Viewer, onScreen: OpenSeadragon.Point): Point {
  const { x, y } = viewport.viewerElementToImageCoordinates(onScreen);
  return { x_px: x, y_px: y };
}

/** What is not given stays as it is. */
export function moveTo(viewer: OpenSeadragon.Viewer, to: Partial<Position>, immediately = false) {
  const { viewport } = viewer;
  const { x_px, y_px, scale, degrees } = { ...positionOf(viewer), ...to };
  viewport.zoomTo(viewport.imageToViewportZoom(scale), undefined, immediately);
  viewport.panTo(viewport.imageToViewportCoordinates(x_px, y_px), immediately);
  if (to.degrees !== undefined) viewport.setRotation(degrees, immediately);
}

export const centreOf = ({ x_px, y_px, side_px }: Square): Point => ({
  x_px: x_px + Math.floor(side_px / 2),
  y_px: y_px + Math.floor(side_px / 2),
});

/** The patch in the middle, with one like it on each side for context. */
export function around({ viewport }: OpenSeadragon.Viewer, square: Square): Partial<Position> {
  const { x: width, y: height } = viewport.getContainerSize();
  const closest = viewport.viewportToImageZoom(viewport.getMaxZoom());
  return { ...centreOf(square), scale: Math.min(Math.min(width, height) / (3 * square.side_px), closest) };
}

export const rectangleOf = ({ viewport }: OpenSeadragon.Viewer, { x_px, y_px, side_px }: Square) =>
  viewport.imageToViewportRectangle(x_px, y_px, side_px, side_px);

const MARGIN = 0.2;

/** With a margin, so that a picture of it lasts for some panning. */
export function widened({ left, top, right, bottom }: Box): Box {
  const [across, down] = [MARGIN * (right - left), MARGIN * (bottom - top)];
  return { left: left - across, top: top - down, right: right + across, bottom: bottom + down };
}

export const holds = (outer: Box, inner: Box) =>
  outer.left <= inner.left && outer.top <= inner.top && outer.right >= inner.right && outer.bottom >= inner.bottom;
