// Keeps a figure's lectures in step with other tabs that have them open.
import type { Live } from "./live";

/** The first of these comes before anything that a person can change. */
const RETURNS = ["pointerenter", "pointerdown", "focusin", "keydown", "beforeinput"];

/** Catches up only when a person comes back, since a figure on a projector must not change by itself. */
export function followOtherTabs(host: HTMLElement, view: Window, live: Live, signal: AbortSignal): void {
  let isBehind = false;
  const catchUp = (): void => {
    if (!isBehind) return;
    isBehind = false;
    live.act((figure) => figure.request("catch-up", ""));
    // A field must hold the newer text before a key changes it.
    live.paint();
  };
  view.addEventListener("storage", () => (isBehind = true), { signal });
  view.addEventListener("focus", catchUp, { signal });
  for (const type of RETURNS) host.addEventListener(type, catchUp, { signal, capture: true });
}
