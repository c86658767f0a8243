/** What the dialogs about one slide or many share. */

import { count } from "../wording";
import type { Slide } from "./statuses";

export interface SlidesDialogProps {
  slides: Slide[];
  onClose: () => void;
}

export const idsOf = (slides: Slide[]) => ({ slide_ids: slides.map(({ id }) => id) });

export const onlyOf = (slides: Slide[]) => (slides.length === 1 ? slides[0] : undefined);

export const named = (slides: Slide[]) => (onlyOf(slides) ? `“${slides[0]?.name}”` : count(slides.length, "slide"));
