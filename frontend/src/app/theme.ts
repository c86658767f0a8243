import {
  createTheme,
  defaultVariantColorsResolver,
  type AnchorProps,
  type CSSVariablesResolver,
  type VariantColorsResolver,
} from "@mantine/core";

type Shade = (depth: number) => string;

const mix = (colour: string, share: number, rest: string) => `color-mix(in srgb, ${colour} ${share}%, ${rest})`;

/** A hue as text, and as the tint behind such text. Mantine's own have too little contrast to read. */
const READABLE = {
  light: (shade: Shade, hue: string) => ({
    text: hue === "sage" ? shade(7) : mix(shade(9), hue === "red" ? 90 : 65, "black"),
    tint: shade(hue === "gray" ? 2 : 0),
    hover: shade(hue === "gray" ? 3 : 1),
  }),
  dark: (shade: Shade) => ({
    text: shade(3),
    tint: mix(shade(6), 20, "var(--surface)"),
    hover: mix(shade(6), 30, "var(--surface)"),
  }),
};

export const schemeColours: CSSVariablesResolver = ({ colors }) => {
  const hues = (scheme: keyof typeof READABLE) =>
    Object.keys(colors).flatMap((hue) => {
      const name = `--mantine-color-${hue}`;
      const { text, tint, hover } = READABLE[scheme]((depth) => `var(${name}-${depth})`, hue);
      const roles = { text, outline: text, "light-color": text, light: tint, "light-hover": hover };
      return Object.entries(roles).map(([role, colour]) => [`${name}-${role}`, colour] as const);
    });
  const both = { "--mantine-color-error": "var(--mantine-color-red-text)" };
  const greys = (grey: string) => ({ "--mantine-color-dimmed": grey, "--mantine-color-placeholder": grey });
  return {
    variables: {},
    light: { ...Object.fromEntries(hues("light")), ...both, ...greys("#5a6671") },
    dark: { ...Object.fromEntries(hues("dark")), ...both, ...greys("#a3adb5") },
  };
};

/** A fixed shade suits one theme only, so it counts for nothing but a filled control. */
const variantColorResolver: VariantColorsResolver = (input) =>
  defaultVariantColorsResolver(
    input.variant === "filled" ? input : { ...input, color: input.color?.replace(/^([a-z]+)\.\d$/, "$1") },
  );

/** Green, since blue and red mean favourable and adverse. */
export const theme = createTheme({
  primaryColor: "sage",
  primaryShade: { light: 7, dark: 6 },
  colors: {
    sage: [
      "#eef7f4",
      "#dcede8",
      "#b7dbd1",
      "#8ec7b8",
      "#68b4a1",
      "#47a18c",
      "#27806d",
      "#1d6f61",
      "#165a4e",
      "#0f453c",
    ],
    dark: [
      "#dde2e6",
      "#bcc4ca",
      "#a3adb5",
      "#6d7881",
      "#414b53",
      "#323a41",
      "#272e33",
      "#1d2327",
      "#181d21",
      "#14181b",
    ],
  },
  variantColorResolver,
  black: "#1c2429",
  fontFamily: "system-ui, sans-serif",
  defaultRadius: "md",
  respectReducedMotion: true,
  cursorType: "pointer",
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.6rem" }, h2: { fontSize: "1.1rem" }, h3: { fontSize: "0.95rem" } },
  },
  components: {
    Card: { defaultProps: { withBorder: true, padding: "lg", bg: "var(--surface)" } },
    // In a sentence, colour alone does not set a link apart for everyone.
    Anchor: {
      styles: (_: unknown, { inherit }: AnchorProps) => ({ root: inherit ? { textDecoration: "underline" } : {} }),
    },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600, size: "md", flex: "none" } },
    Checkbox: { defaultProps: { radius: "sm" } },
    Menu: { defaultProps: { position: "bottom-end", shadow: "md", withInitialFocusPlaceholder: false } },
    Modal: { defaultProps: { closeButtonProps: { "aria-label": "Close" } }, styles: { title: { fontWeight: 600 } } },
    Notification: {
      defaultProps: { closeButtonProps: { "aria-label": "Dismiss" } },
      styles: { description: { color: "var(--mantine-color-text)" } },
    },
    Select: { defaultProps: { allowDeselect: false } },
  },
});
