/** Between the slide's level-0 pixels and the screen. Nothing else uses OpenSeadragon's own coordinates. */

import OpenSeadragon from "openseadragon";
import type { Square } from "../app/links";

/** A place on the slide: the middle of the view, and how many screen pixels one of the slide's takes. */
export interface Position {
  x_px: number;
  y_px: number;
  scale: number;
}

/** screen = offset + scale × slide, in CSS pixels from the viewer's top left corner. */
export interface Projection {
  left: number;
  top: number;
  scale: number;
}

/** As drawn at this instant, also in the middle of an animation. */
export function projectionOf({ viewport }: OpenSeadragon.Viewer): Projection {
  const origin = viewport.imageToViewerElementCoordinates(new OpenSeadragon.Point(0, 0));
  return { left: origin.x, top: origin.y, scale: viewport.viewportToImageZoom(viewport.getZoom(true)) };
}

export function positionOf({ viewport }: OpenSeadragon.Viewer): Position {
  const { x, y } = viewport.viewportToImageCoordinates(viewport.getCenter());
  return { x_px: x, y_px: y, scale: viewport.viewportToImageZoom(viewport.getZoom()) };
}

export function slidePoint({ viewport }: OpenSeadragon.Viewer, onScreen: OpenSeadragon.Point) {
  const { x, y } = viewport.viewerElementToImageCoordinates(onScreen);
  return { x_px: x, y_px: y };
}

export function moveTo({ viewport }: OpenSeadragon.Viewer, { x_px, y_px, scale }: Position, immediately: boolean) {
  viewport.zoomTo(viewport.imageToViewportZoom(scale), undefined, immediately);
  viewport.panTo(viewport.imageToViewportCoordinates(x_px, y_px), immediately);
}

/** The patch in the middle, with one like it on each side for context. */
export function around({ viewport }: OpenSeadragon.Viewer, { x_px, y_px, side_px }: Square): Position {
  const { x: width, y: height } = viewport.getContainerSize();
  const scale = Math.min(Math.min(width, height) / (3 * side_px), viewport.viewportToImageZoom(viewport.getMaxZoom()));
  return { x_px: x_px + side_px / 2, y_px: y_px + side_px / 2, scale };
}

export const rectangleOf = ({ viewport }: OpenSeadragon.Viewer, { x_px, y_px, side_px }: Square) =>
  viewport.imageToViewportRectangle(x_px, y_px, side_px, side_px);
