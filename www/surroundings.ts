// Everything outside the figure that bears on its picture: sight, size, scale, colours and printing.
// All of it is observed and nothing is polled, so an idle page stays idle.
import { ancestors, Deck } from "./deck";
import { listenToKeys } from "./input";
import type { Live } from "./live";

export function watchSurroundings(host: HTMLElement, live: Live, connection: AbortSignal): void {
  // A frame that is removed is not disconnected first, and would leave its listeners with the page around it.
  const gone = new AbortController();
  addEventListener("pagehide", ({ persisted }) => persisted || gone.abort(), { signal: connection });
  const signal = AbortSignal.any([connection, gone.signal]);

  let inViewport = false;
  let printing = false;
  const look = (): void => {
    const visible = inViewport && !document.hidden && deck.isShowing;
    live.setPresence(printing ? "printing" : visible ? "visible" : "hidden");
    if (visible && !printing) live.remeasure();
    if (deck.isShowing) return;
    // Left as they are, a modal dialog would make the deck inert, and a full screen would hide the next slide.
    live.root.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    if (document.fullscreenElement === host) document.exitFullscreen();
  };
  const deck = new Deck(host, (backwards) => live.act((figure) => figure.step(backwards)), look, signal);
  listenToKeys(host, live, deck, signal);

  const sight = new IntersectionObserver((entries) => {
    inViewport = entries.at(-1)?.isIntersecting ?? false;
    look();
  });
  sight.observe(host);
  const size = new ResizeObserver(look);
  for (const name of ["stage", "progress"]) size.observe(live.part(name));
  // Decks turn and scale their slides through classes and styles, which no other observer reports.
  const restyling = new MutationObserver(look);
  for (const element of ancestors(host)) {
    restyling.observe(element, { attributeFilter: ["class", "style"] });
    element.addEventListener("transitionend", ({ target }) => target === element && look(), { signal });
  }
  document.addEventListener("visibilitychange", look, { signal });
  addEventListener("resize", look, { signal });
  host.addEventListener("pointerenter", look, { signal });

  const watchPixelRatio = (): void => {
    look();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, {
      signal,
      once: true,
    });
  };
  watchPixelRatio();

  const restyle = (): void => live.act((figure) => figure.restyle());
  live.part("swatches").addEventListener("transitionend", restyle, { signal });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
  // Colours that change while the figure is not displayed make no transition.
  const display = new ResizeObserver(restyle);
  display.observe(live.part("swatches"));
  signal.addEventListener("abort", () => {
    for (const observer of [sight, size, restyling, display]) observer.disconnect();
  });

  restyle();

  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const tellMotion = (): void => live.act((figure) => figure.request("reduced-motion", String(reducedMotion.matches)));
  reducedMotion.addEventListener("change", tellMotion, { signal });
  tellMotion();

  const print = ({ type }: Event): void => {
    printing = type === "beforeprint";
    look();
  };
  addEventListener("beforeprint", print, { signal });
  addEventListener("afterprint", print, { signal });
}
