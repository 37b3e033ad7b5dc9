// Everything outside the figure that bears on its picture: sight, size, scale, colours and printing.
// All of it is observed and nothing is polled, so an idle page stays idle.

import type { Live } from "../figure/live";
import { listenToKeys } from "../input/controls";
import { Copies } from "./copies";
import { ancestors, type Clicker, Deck } from "./deck";
import { windowOf } from "./page";

export function watchSurroundings(host: HTMLElement, live: Live, connection: AbortSignal): void {
  const view = windowOf(host);
  const { document } = view;
  // A frame that is removed is not disconnected first, and would leave its listeners with the page around it.
  const gone = new AbortController();
  view.addEventListener("pagehide", ({ persisted }) => persisted || gone.abort(), { signal: connection });
  const signal = AbortSignal.any([connection, gone.signal]);

  let inViewport = false;
  let isBetweenPrintEvents = false;
  // Marp takes its pictures in the print medium, which fires no print event.
  const printMedium = view.matchMedia("print");
  const look = (): void => {
    if (signal.aborted) return;
    const isPrinting = isBetweenPrintEvents || printMedium.matches || deck.isExporting;
    const isVisible = inViewport && !document.hidden && deck.isShowing;
    live.part("app").toggleAttribute("data-printing", isPrinting);
    live.setPresence(isPrinting ? "printing" : isVisible ? "visible" : "hidden");
    if (isVisible || isPrinting) live.remeasure();
    copies.look();
    if (deck.isShowing) return;
    // Left as they are, a modal dialog would make the deck inert, and a full screen would hide the next slide.
    live.openDialog?.close();
    if (document.fullscreenElement === host) document.exitFullscreen();
  };
  const clicker: Clicker = {
    press: (backwards) => copies.press(backwards),
    isWanted: () => live.figure.wantsClicker(),
  };
  const deck = new Deck(host, clicker, look, signal);
  const copies: Copies = new Copies(host, live, deck, signal);
  listenToKeys(host, live, deck, signal);

  const sight = new view.IntersectionObserver((entries) => {
    inViewport = entries.at(-1)?.isIntersecting ?? false;
    look();
  });
  sight.observe(host);
  const size = new view.ResizeObserver(look);
  for (const name of ["stage", "progress"]) size.observe(live.part(name));
  // Decks turn and scale their slides through classes and styles, which no other observer reports.
  const restyling = new MutationObserver(look);
  for (const element of ancestors(host)) {
    restyling.observe(element, { attributeFilter: ["class", "style"] });
    element.addEventListener("transitionend", ({ target }) => target === element && look(), { signal });
  }
  document.addEventListener("visibilitychange", look, { signal });
  view.addEventListener("resize", look, { signal });
  host.addEventListener("pointerenter", look, { signal });

  const watchPixelRatio = (): void => {
    // The first look must wait until a figure that is starting has opened its scene.
    queueMicrotask(look);
    view.matchMedia(`(resolution: ${view.devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, {
      signal,
      once: true,
    });
  };
  watchPixelRatio();

  const { restyle } = live;
  live.part("swatches").addEventListener("transitionend", restyle, { signal });
  view.matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
  // Colours that change while the figure is not displayed make no transition.
  const display = new view.ResizeObserver(restyle);
  display.observe(live.part("swatches"));
  signal.addEventListener("abort", () => {
    for (const observer of [sight, size, restyling, display]) observer.disconnect();
  });

  restyle();

  const reducedMotion = view.matchMedia("(prefers-reduced-motion: reduce)");
  const tellMotion = (): void => live.tell({ reducedMotion: reducedMotion.matches });
  reducedMotion.addEventListener("change", tellMotion, { signal });
  tellMotion();

  const print = ({ type }: Event): void => {
    isBetweenPrintEvents = type === "beforeprint";
    look();
  };
  view.addEventListener("beforeprint", print, { signal });
  view.addEventListener("afterprint", print, { signal });
  printMedium.addEventListener("change", look, { signal });
}
