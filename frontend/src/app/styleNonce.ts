/**
 * The page's policy allows only `<style>` elements that carry its nonce. Plotly and OpenSeadragon have no option for
 * one, so every such element that a script makes gets it here. One that arrives in markup does not.
 */

const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.nonce;
const create = document.createElement.bind(document);

document.createElement = (tag: string, options?: ElementCreationOptions) => {
  const element = create(tag, options);
  if (nonce && element instanceof HTMLStyleElement) element.nonce = nonce;
  return element;
};
