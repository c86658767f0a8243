import type { Slide } from "../../slides/statuses";
import type { Colouring } from "../layers/colouring";
import type { PatchMap } from "../layers/layer";

/** The patches that are shown, as QuPath's tiles. QuPath counts from the corner of the scanned area. */
export function mapAsGeoJson(slide: Slide, title: string, map: PatchMap, { entries, palette }: Colouring): Blob {
  const features = map.values.flatMap((value, patch) => {
    const color = palette[Math.round(entries[patch]!)];
    if (!color) return [];
    const [left, top] = [map.x_px[patch]! - slide.origin_x_px, map.y_px[patch]! - slide.origin_y_px];
    const [right, bottom] = [left + map.side_px, top + map.side_px];
    const name = map.names[map.named[patch] ?? -1];
    return {
      type: "Feature",
      geometry: {
        type: "Polygon",
        coordinates: [
          [
            [left, top],
            [right, top],
            [right, bottom],
            [left, bottom],
            [left, top],
          ],
        ],
      },
      properties: {
        objectType: "tile",
        measurements: { [title]: value },
        ...(name === undefined ? { color } : { classification: { name, color } }),
      },
    };
  });
  const origin = slide.origin_x_px || slide.origin_y_px ? "scanned area" : "slide";
  return new Blob([JSON.stringify({ type: "FeatureCollection", origin, features })], { type: "application/geo+json" });
}
