// The app as a page of its own: its address stands in for the element's attributes.

export const PAGE_ID = "warpweft-page";

const SETTINGS = ["controls", "theme", "autoplay", "autotrain", "fragments", "deck"];

export function followAddress(element: HTMLElement): void {
  // A frame's name serves as a query too, since a data URL has none.
  for (const [name, value] of [...new URLSearchParams(window.name), ...new URLSearchParams(location.search)]) {
    if (SETTINGS.includes(name)) element.setAttribute(name, value);
  }
  const builtIn = element.getAttribute("scene") ?? "";
  const open = (): void => element.setAttribute("scene", location.hash.length > 1 ? location.hash : builtIn);
  addEventListener("hashchange", open);
  open();
}

/** Takes a lesson's name out of the address once it has been left, so that a reload finds the user's own work. */
export function showInAddress(start: string): void {
  const fragment = start.startsWith("#") ? start : "";
  if (location.hash !== fragment) history.replaceState(null, "", fragment || "#");
}
