import { createTheme, defaultVariantColorsResolver, type VariantColorsResolver } from "@mantine/core";

/** A tint with dark text of the same hue. Mantine's own has too little contrast to read. */
const variantColorResolver: VariantColorsResolver = (input) => {
  const colours = defaultVariantColorsResolver(input);
  if (input.variant !== "light") return colours;
  const hue = (input.color ?? input.theme.primaryColor).split(".")[0];
  const shade = (depth: number) => `var(--mantine-color-${hue}-${depth})`;
  const [background, hover] = hue === "gray" ? [shade(2), shade(3)] : [shade(0), shade(1)];
  return { ...colours, background, hover, color: `color-mix(in srgb, ${shade(9)} 85%, black)` };
};

/** Green, since blue and red mean favourable and adverse. */
export const theme = createTheme({
  primaryColor: "sage",
  primaryShade: 7,
  colors: {
    sage: [
      "#eef7f4",
      "#dcede8",
      "#b7dbd1",
      "#8ec7b8",
      "#68b4a1",
      "#47a18c",
      "#2e8875",
      "#1d6f61",
      "#165a4e",
      "#0f453c",
    ],
  },
  variantColorResolver,
  black: "#1c2429",
  fontFamily: "system-ui, sans-serif",
  defaultRadius: "md",
  cursorType: "pointer",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.6rem" }, h2: { fontSize: "1.1rem" }, h3: { fontSize: "0.95rem" } },
  },
  components: {
    Card: { defaultProps: { withBorder: true, padding: "lg" } },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600, size: "md", flex: "none" } },
    Checkbox: { defaultProps: { radius: "sm" } },
    Menu: { defaultProps: { position: "bottom-end", shadow: "md" } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } }, styles: { title: { fontWeight: 600 } } },
    Select: { defaultProps: { allowDeselect: false } },
  },
});
