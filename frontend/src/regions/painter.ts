/**
 * Draws figures in step with the slide. A few are drawn in every frame. Many are drawn once into a picture of the part
 * around the view, in slices that leave the page free in between, and each frame only places the latest picture.
 */

import { holds, widened, type Box, type View } from "../viewer/stage/geometry";
import { extentOf, figuresIn, type Figures } from "./figures";

export interface Look {
  colour: string;
  /** How opaque the inside is, from 0 to 1. */
  fill: number;
  dashed?: boolean;
}

export interface Scene {
  figures: Figures;
  /** Nothing for one that is hidden. */
  lookOf: (figure: number) => Look | undefined;
}

type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

interface Picture {
  scene: Scene;
  box: Box;
  scale: number;
  bitmap: ImageBitmap;
}

const MOST_IN_A_FRAME = 100;
const SLICE_MS = 16;
const MOST_PIXELS = 6_000_000;
const ZOOM_LEEWAY = 1.2;
/** On the screen, a figure smaller than the first is a dot, and one smaller than the second has no line around it. */
const [DOT_PX, SMALL_PX] = [3, 9];
/** A line is cut into dashes along its whole length, in view or not. */
const LARGEST_DASHED_PX = 5000;

export class Painter {
  private picture?: Picture;
  private timer?: number;

  /** `redraw` asks for a frame, once there is a new picture. */
  constructor(private redraw: () => void) {}

  get isBusy() {
    return this.timer !== undefined;
  }

  draw(context: CanvasRenderingContext2D, view: View, scene: Scene) {
    const inView = figuresIn(scene.figures, view.box);
    if (inView.length <= MOST_IN_A_FRAME) {
      this.release();
      return largestFirst(scene.figures, inView).forEach((figure) => paint(context, scene, figure, view.scale));
    }
    // One that is under way is finished first, or none ever would be while the view moves.
    if (this.timer === undefined && !(this.picture && suits(this.picture, view, scene)))
      this.work(pictured(scene, view));
    if (!this.picture) return;
    const { bitmap, box } = this.picture;
    // Interpolating takes most of a frame without a GPU, and shows only once the picture is stretched or turned.
    context.imageSmoothingEnabled = view.scale !== this.picture.scale || view.matrix.b !== 0;
    context.drawImage(bitmap, box.left, box.top, box.right - box.left, box.bottom - box.top);
  }

  release() {
    clearTimeout(this.timer);
    this.picture?.bitmap.close();
    this.picture = this.timer = undefined;
  }

  private work(steps: Generator<void, Picture>) {
    const later = this.timer !== undefined;
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const step = steps.next();
      if (!step.done) continue;
      this.release();
      this.picture = step.value;
      return later && this.redraw();
    }
    this.timer = window.setTimeout(() => this.work(steps));
  }
}

/** So that a structure does not cover those that lie within it. */
const largestFirst = (figures: Figures, some: number[]) =>
  some.sort((a, b) => extentOf(figures, b) - extentOf(figures, a));

function suits({ scene, box, scale }: Picture, view: View, wanted: Scene): boolean {
  return scene === wanted && holds(box, view.box) && Math.max(scale / view.scale, view.scale / scale) < ZOOM_LEEWAY;
}

function* pictured(scene: Scene, { box: inner, scale }: View): Generator<void, Picture> {
  const { left, top, right, bottom } = widened(inner);
  const [across, down] = [right - left, bottom - top];
  const density = Math.min(scale * devicePixelRatio, Math.sqrt(MOST_PIXELS / (across * down)));
  const canvas = new OffscreenCanvas(Math.ceil(across * density), Math.ceil(down * density));
  const box = { left, top, right: left + canvas.width / density, bottom: top + canvas.height / density };
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  context.setTransform(density, 0, 0, density, -left * density, -top * density);
  let effort = 0;
  for (const figure of largestFirst(scene.figures, figuresIn(scene.figures, box))) {
    paint(context, scene, figure, scale);
    effort += extentOf(scene.figures, figure) * scale;
    if (effort < 1500) continue;
    // A canvas only notes what is asked of it, and would do all the work at once when it is first shown.
    context.getImageData(0, 0, 1, 1);
    effort = 0;
    yield;
  }
  return { scene, box, scale, bitmap: canvas.transferToImageBitmap() };
}

export function paint(context: Context, { figures, lookOf }: Scene, figure: number, scale: number) {
  const look = lookOf(figure);
  if (!look) return;
  const size = extentOf(figures, figure) * scale;
  context.fillStyle = look.colour;
  if (size < DOT_PX) {
    const [{ bounds }, at, side] = [figures, 4 * figure, Math.max(0.85 * size, 1.5) / scale];
    return context.fillRect(
      (bounds[at]! + bounds[at + 2]! - side) / 2,
      (bounds[at + 1]! + bounds[at + 3]! - side) / 2,
      side,
      side,
    );
  }
  trace(context, figures, figure, (size < SMALL_PX ? 1 : 2) / scale);
  if (size < SMALL_PX) return context.fill();
  if (look.fill) {
    context.globalAlpha = look.fill;
    context.fill();
    context.globalAlpha = 1;
  }
  if (look.fill === 1) return line(context, "#111", 1 / scale);
  context.lineJoin = "bevel";
  if (size < 2 * SMALL_PX) return line(context, look.colour, 1.5 / scale);
  const width = (size < 5 * SMALL_PX ? 1.25 : 2) / scale;
  if (look.dashed && size < LARGEST_DASHED_PX) context.setLineDash([5 * width, 2.5 * width]);
  // Over a dark line, so that it shows on any stain.
  line(context, "#111", 2 * width);
  line(context, look.colour, width);
  context.setLineDash([]);
}

function line(context: Context, colour: string, width: number) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/** Vertices that are nearer than `step` to the one before would not show. */
function trace(context: Context, { firstPart, firstRing, firstVertex, xy }: Figures, figure: number, step: number) {
  context.beginPath();
  for (let ring = firstRing[firstPart[figure]!]!; ring < firstRing[firstPart[figure + 1]!]!; ring++) {
    const [first, end] = [2 * firstVertex[ring]!, 2 * firstVertex[ring + 1]! - 2];
    context.moveTo(xy[first]!, xy[first + 1]!);
    for (let at = first + 2, last = first; at < end; at += 2) {
      if (Math.abs(xy[at]! - xy[last]!) + Math.abs(xy[at + 1]! - xy[last + 1]!) < step) continue;
      context.lineTo(xy[at]!, xy[at + 1]!);
      last = at;
    }
    context.closePath();
  }
}
