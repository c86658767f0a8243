/**
 * A map's patches as a picture of the part of the slide around the view. Each frame then only places that picture:
 * a `fillRect` for each of 50,000 patches would take several frames' time. Patches need lie on no lattice.
 */

import type { Draw } from "../stage/CanvasLayer";
import { holds, widened, type Box, type View } from "../stage/geometry";
import type { Colouring } from "./colouring";
import type { PatchMap } from "./layer";

export type Squares = Pick<PatchMap, "side_px" | "x_px" | "y_px">;

/** Cells of the slide, from a corner, in the slide's pixels. */
interface Cells {
  left: number;
  top: number;
  size: number;
  columns: number;
  rows: number;
}

const MOST_CELLS = 1_500_000;
const SMOOTH_CELLS_A_PATCH = 7;
/** How far the zoom may change before the picture is made again. */
const ZOOM_LEEWAY = 1.25;

export function drawSquares(squares: Squares, colouring: Colouring, smooth: boolean): Draw {
  const canvas = document.createElement("canvas");
  const mixes = smooth || (colouring.blends && overlap(squares));
  let made: { cells: Cells; box: Box; scale: number } | undefined;
  return (context, view) => {
    if (!made || !holds(made.box, view.box) || Math.abs(Math.log(view.scale / made.scale)) > Math.log(ZOOM_LEEWAY)) {
      const box = widened(view.box);
      made = { box, scale: view.scale, cells: cellsFor(squares, box, view, smooth) };
      const image = (mixes ? mixed : filled)(squares, colouring, made.cells, smooth);
      Object.assign(canvas, { width: image.width, height: image.height }).getContext("2d")!.putImageData(image, 0, 0);
    }
    const { left, top, size, columns, rows } = made.cells;
    context.imageSmoothingEnabled = smooth;
    context.drawImage(canvas, left, top, columns * size, rows * size);
  };
}

/** About one for each pixel of the screen. They start at a patch's corner, and a whole number make up its side. */
function cellsFor({ side_px, x_px, y_px }: Squares, box: Box, { scale }: View, smooth: boolean): Cells {
  const finest = Math.max(1 / scale, Math.sqrt(((box.right - box.left) * (box.bottom - box.top)) / MOST_CELLS));
  const across = smooth ? Math.min(SMOOTH_CELLS_A_PATCH, side_px / finest / 2) : side_px / finest;
  const size = across < 1 ? finest : side_px / Math.floor(across);
  const from = (edge: number, corner = 0) => corner + size * Math.floor((edge - corner) / size);
  // Smoothing needs the patches just beyond the edge.
  const beyond = smooth ? side_px : 0;
  const [left, top] = [from(box.left - beyond, x_px[0]), from(box.top - beyond, y_px[0])];
  const [columns, rows] = [
    Math.ceil((box.right + beyond - left) / size),
    Math.ceil((box.bottom + beyond - top) / size),
  ];
  return { left, top, size, columns, rows };
}

/** Whether any two lie over each other by more than a tenth of their side, as on a grid with a shorter step. */
function overlap({ side_px, x_px, y_px }: Squares): boolean {
  const cell = (px: number) => Math.floor(px / (0.9 * side_px));
  return new Set(x_px.map((x, patch) => cell(x) * 2 ** 15 + cell(y_px[patch]!))).size < x_px.length;
}

/** Visits the cells of each patch that is shown, as a run in each of their rows. */
function eachRun(
  { side_px, x_px, y_px }: Squares,
  entries: Float32Array,
  { left, top, size, columns, rows }: Cells,
  visit: (entry: number, start: number, end: number) => void,
) {
  entries.forEach((entry, patch) => {
    // Each edge is rounded on its own, so that neighbours meet without a seam. The smallest patch still gets a cell.
    const [x, y] = [(x_px[patch]! - left) / size, (y_px[patch]! - top) / size];
    const [x0, y0] = [Math.round(x), Math.round(y)];
    const x1 = Math.min(Math.max(Math.round(x + side_px / size), x0 + 1), columns);
    const y1 = Math.min(Math.max(Math.round(y + side_px / size), y0 + 1), rows);
    if (entry < 0 || x1 <= 0 || x0 >= columns) return;
    for (let row = Math.max(y0, 0); row < y1; row++) visit(entry, row * columns + Math.max(x0, 0), row * columns + x1);
  });
}

function blank({ columns, rows }: Cells, { palette }: Colouring) {
  const image = new ImageData(columns, rows);
  const colours = Uint32Array.from(palette, (rgb) => (rgb ? asWord(rgb) : 0));
  return { image, pixels: new Uint32Array(image.data.buffer), colours };
}

function filled(squares: Squares, colouring: Colouring, cells: Cells) {
  const { image, pixels, colours } = blank(cells, colouring);
  eachRun(squares, colouring.entries, cells, (entry, start, end) =>
    pixels.fill(colours[Math.round(entry)]!, start, end),
  );
  return image;
}

/** Where patches overlap, a cell has their mean, or the last one's name. */
function mixed(squares: Squares, colouring: Colouring, cells: Cells, smooth: boolean) {
  const [{ side_px }, { entries, blends }, { size, columns, rows }] = [squares, colouring, cells];
  const [sum, weight] = [new Float32Array(columns * rows), new Float32Array(columns * rows)];
  const kept = Number(blends);
  eachRun(squares, entries, cells, (entry, start, end) => {
    for (let cell = start; cell < end; cell++) {
      sum[cell] = kept * sum[cell]! + entry;
      weight[cell] = kept * weight[cell]! + 1;
    }
  });
  const reach = smooth ? Math.floor(side_px / size / 2) : 0;
  const { image, pixels, colours } = blank(cells, colouring);
  const blur = (field: Float32Array) => blurred(field, columns, rows, reach);
  const [sums, weights] = reach && blends ? [blur(sum), blur(weight)] : [sum, weight];
  for (let cell = 0; cell < pixels.length; cell++) {
    if (weight[cell]) pixels[cell] = colours[Math.round(sums[cell]! / weights[cell]!)]!;
  }
  if (reach && !blends) softenEdges(image, blur);
  return image;
}

/** Opaque RGBA, as the one word that it is in an `ImageData`, whatever the machine's byte order. */
const asWord = (rgb: number[]) => new Uint32Array(Uint8ClampedArray.of(...rgb, 255).buffer)[0]!;

/** Names have no mean, so it is their colours that run into each other. */
function softenEdges({ data }: ImageData, blur: (field: Float32Array) => Float32Array) {
  const channels = [0, 1, 2, 3].map((channel) =>
    blur(new Float32Array(data.length / 4).map((_, cell) => data[4 * cell + channel]!)),
  );
  channels[3]!.forEach((alpha, cell) => {
    for (let channel = 0; channel < 3; channel++) data[4 * cell + channel] = (255 * channels[channel]![cell]!) / alpha;
    data[4 * cell + 3] = alpha;
  });
}

/** The mean over a square. Over one as wide as a patch, it interpolates linearly between the patches' centres. */
function blurred(field: Float32Array, columns: number, rows: number, reach: number): Float32Array {
  function along(source: Float32Array, lines: number, lineStep: number, length: number, step: number) {
    const mean = new Float32Array(source.length);
    for (let start = 0; start < lines * lineStep; start += lineStep) {
      for (let i = -reach, total = 0; i < length; i++) {
        if (i + reach < length) total += source[start + (i + reach) * step]!;
        if (i > reach) total -= source[start + (i - reach - 1) * step]!;
        if (i >= 0) mean[start + i * step] = total / (2 * reach + 1);
      }
    }
    return mean;
  }
  return along(along(field, rows, columns, columns, 1), columns, 1, rows, columns);
}
