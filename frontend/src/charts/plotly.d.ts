declare module "plotly.js-cartesian-dist-min" {
  import * as Typed from "plotly.js";

  const Plotly: typeof Typed & {
    Fx: {
      hover: (plot: HTMLElement, points: { curveNumber: number }[], subplot: string) => void;
      unhover: (plot: HTMLElement) => void;
    };
  };
  export default Plotly;
}
