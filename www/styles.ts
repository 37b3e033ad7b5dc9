// Gives a figure its styles, in whichever document it is, or in none.
import { windowOf } from "./page";

/** A constructed sheet needs no permission from a host's content security policy, but serves only one document. */
const sheets = new WeakMap<Document, CSSStyleSheet>();

export function adoptStyles(root: ShadowRoot): void {
  // A template's document has no window, and shows nothing.
  if (!root.ownerDocument.defaultView) return;
  let sheet = sheets.get(root.ownerDocument);
  if (!sheet) {
    sheet = new (windowOf(root).CSSStyleSheet)();
    sheet.replaceSync(STYLES);
    sheets.set(root.ownerDocument, sheet);
  }
  root.adoptedStyleSheets = [sheet];
}

/**
 * Calls `read` with swatches that have this figure's colours. A browser computes no styles outside the page, so there
 * a copy with the same theme and variables stands in for a moment.
 */
export function withSwatches(root: ShadowRoot, read: (swatches: Element) => void): void {
  const swatches = root.querySelector('[data-part="swatches"]') as Element;
  if (getComputedStyle(swatches).color) {
    read(swatches);
    return;
  }
  const standIn = document.createElement("div");
  standIn.setAttribute("theme", root.host.getAttribute("theme") ?? "");
  standIn.style.cssText = `${(root.host as HTMLElement).style.cssText}; display: none`;
  const copy = Object.assign(swatches.cloneNode(true) as Element, { className: "app" });
  const shadow = standIn.attachShadow({ mode: "open" });
  adoptStyles(shadow);
  shadow.append(copy);
  document.documentElement.append(standIn);
  try {
    read(copy);
  } finally {
    standIn.remove();
  }
}
