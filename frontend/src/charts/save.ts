import Plotly from "plotly.js-cartesian-dist-min";
import type { Schemas } from "../api/client";

const WIDTH = 900;
const CHARACTERS_A_LINE = 120;

const asLabel = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Away from the page, a figure carries its own title, origin and caveat. */
export async function saveChart(chart: Schemas["Chart"], format: "svg" | "png") {
  const { data, layout, title, origin, caveat } = structuredClone(chart);
  const wrapped = (caveat?.match(new RegExp(`.{1,${CHARACTERS_A_LINE}}(\\s|$)`, "g")) ?? []).map(asLabel);
  const lines = [asLabel(origin ?? ""), ...wrapped.map((line) => `<b>${line}</b>`)];
  const room = 70 + 18 * lines.length + ((layout.xaxis as { side?: string }).side === "top" ? 40 : 0);
  const heading = { text: asLabel(title), subtitle: { text: lines.join("<br>") }, x: 0.01, y: 1, pad: { t: 26 } };
  const page = { title: heading, margin: { l: 10, r: 14, t: room + 20, b: 10 }, paper_bgcolor: "white" };
  // Three pixels to each on the screen make about 300 dpi across a printed page.
  const size = { width: WIDTH, height: Number(layout.height) + room, scale: format === "png" ? 3 : 1 };
  const filename = title.replace(/[^\p{L}\p{N}]+/gu, "-");
  await Plotly.downloadImage({ data, layout: { ...layout, ...page } }, { format, filename, ...size });
}
