import type OpenSeadragon from "openseadragon";
import { useEffect } from "react";
import type { Square } from "../app/links";
import { rectangleOf } from "./geometry";
import classes from "./Viewer.module.css";

interface Props {
  viewer: OpenSeadragon.Viewer;
  square: Square;
  label: string;
  color: string;
}

export function Outline({ viewer, square: { x_px, y_px, side_px }, label, color }: Props) {
  useEffect(() => {
    const outline = Object.assign(document.createElement("div"), {
      className: classes.outline,
      role: "img",
      ariaLabel: label,
    });
    outline.style.color = color;
    viewer.addOverlay(outline, rectangleOf(viewer, { x_px, y_px, side_px }));
    return () => void viewer.removeOverlay(outline);
  }, [viewer, x_px, y_px, side_px, label, color]);
  return null;
}
