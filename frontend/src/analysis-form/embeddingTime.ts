import type { Encoder } from "../models/encoders";
import { mppAt } from "../slides/scale";
import type { Slide } from "../slides/statuses";
import type { Settings } from "./settings";

/** For at most `sample` patches of each slide. Null until the encoder's speed, and some tissue, are known. */
export function embeddingSeconds(encoder: Encoder, settings: Settings, slides: Slide[], sample = Infinity) {
  if (!encoder.patches_per_second) return null;
  const sideUm = (settings.patch_px ?? encoder.patch_px) * mppAt(settings.magnification ?? encoder.magnification);
  const patches = slides.reduce(
    (sum, slide) => sum + Math.min(sample, (slide.tissue_mm2 ?? 0) / (sideUm / 1000) ** 2),
    0,
  );
  return patches === 0 ? null : patches / encoder.patches_per_second;
}
