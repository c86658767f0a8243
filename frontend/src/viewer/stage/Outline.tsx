import { useEffect } from "react";
import type { Square } from "../../app/links";
import classes from "../Viewer.module.css";
import { useStage } from "./context";
import { rectangleOf } from "./geometry";

interface Props {
  square: Square;
  label: string;
  color: string;
}

export function Outline({ square: { x_px, y_px, side_px }, label, color }: Props) {
  const { viewer } = useStage();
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
