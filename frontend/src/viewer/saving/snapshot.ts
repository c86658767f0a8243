/** The panes as one picture, each with its name, its legends and its scale bar. */

import { magnificationAt } from "../../slides/scale";
import { magnification } from "../../wording";
import type { Legend } from "../legend/legends";
import type { Stage } from "../stage/context";
import { positionOf } from "../stage/geometry";
import { barFor } from "../stage/lengths";

type Context = CanvasRenderingContext2D;

const [LINE, PAD, RAMP_WIDTH] = [18, 8, 240];
const [INK, PAPER] = ["#111", "#fff"];

/** `caption` is what no picture of these slides may go without, such as that they are simulated. */
export function snapshot(stages: Stage[], caption: string): Promise<Blob> {
  const boxes = stages.map(({ viewer }) => viewer.canvas.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  const width = Math.max(...boxes.map(({ right }) => right)) - left;
  const height = Math.max(...boxes.map(({ bottom }) => bottom)) - top;
  const size = { width: devicePixelRatio * width, height: devicePixelRatio * (height + (caption ? LINE + PAD : 0)) };
  const context = Object.assign(document.createElement("canvas"), size).getContext("2d")!;
  Object.assign(context, { fillStyle: PAPER }).fillRect(0, 0, size.width, size.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { font: "13px system-ui", textBaseline: "top" });
  write(context, caption, PAD, height + PAD, width - 2 * PAD);
  stages.forEach((stage, i) => {
    context.save();
    context.translate(boxes[i]!.x - left, boxes[i]!.y - top);
    drawPane(context, stage, boxes[i]!);
    context.restore();
  });
  return new Promise((resolve) => context.canvas.toBlob((blob) => resolve(blob!)));
}

function drawPane(context: Context, { viewer, slide, legends }: Stage, { width, height }: DOMRect) {
  const canvases = [...viewer.canvas.querySelectorAll("canvas")];
  for (const canvas of canvases.toSorted((a, b) => Number(a.style.zIndex) - Number(b.style.zIndex))) {
    Object.assign(context, { globalAlpha: Number(canvas.style.opacity || 1) }).drawImage(canvas, 0, 0, width, height);
  }
  context.globalAlpha = 1;
  card(context, PAD, PAD, context.measureText(slide.name).width, LINE);
  write(context, slide.name, 2 * PAD, 2 * PAD, width - 4 * PAD);

  let bottom = height - PAD;
  for (const legend of legends.get().toReversed()) bottom = drawLegend(context, legend, bottom) - PAD;

  if (!slide.mpp) return;
  const screenMpp = slide.mpp / positionOf(viewer).scale;
  const bar = barFor(screenMpp);
  const label = `${bar.label} · ${magnification(magnificationAt(screenMpp))}`;
  const inner = Math.max(bar.width, context.measureText(label).width);
  const [x, y] = [width - inner - 2 * PAD, height - LINE - 2 * PAD - 4];
  card(context, x - PAD, y - PAD, inner, LINE + 4);
  write(context, label, x, y, inner);
  context.fillRect(x, y + LINE, bar.width, 4);
}

/** Gives its top. */
function drawLegend(context: Context, { title, ramp, swatches = [], note }: Legend, bottom: number): number {
  const height = LINE * (1 + (ramp ? 2 : 0) + swatches.length + (note ? 1 : 0));
  const width = Math.max(RAMP_WIDTH, Math.min(1.5 * RAMP_WIDTH, context.measureText(note ?? "").width));
  const [x, top] = [2 * PAD, bottom - height - 2 * PAD];
  card(context, PAD, top, width, height);
  let y = top + PAD;
  write(context, title, x, y, width);
  if (ramp) {
    const gradient = context.createLinearGradient(x, 0, x + width, 0);
    ramp.colours.forEach((colour, i) => gradient.addColorStop(i / (ramp.colours.length - 1), colour));
    Object.assign(context, { fillStyle: gradient }).fillRect(x, (y += LINE), width, 12);
    const [from, to] = ramp.hidden ?? [0, 0];
    Object.assign(context, { fillStyle: `${PAPER}d` }).fillRect(x + from * width, y, (to - from) * width, 12);
    write(context, ramp.ends[0], x, (y += LINE), width / 2);
    write(context, ramp.ends[1], x + width - context.measureText(ramp.ends[1]).width, y, width / 2);
  }
  for (const { colour, label } of swatches) {
    Object.assign(context, { fillStyle: colour }).fillRect(x, (y += LINE), 12, 12);
    write(context, label, x + LINE, y, width - LINE);
  }
  write(context, note ?? "", x, y + LINE, width);
  return top;
}

function card(context: Context, x: number, y: number, innerWidth: number, innerHeight: number) {
  Object.assign(context, { fillStyle: PAPER }).fillRect(x, y, innerWidth + 2 * PAD, innerHeight + 2 * PAD);
}

function write(context: Context, text: string, x: number, y: number, mostWidth: number) {
  Object.assign(context, { fillStyle: INK }).fillText(text, x, y, mostWidth);
}
