// Pointers, controls and keys, passed on to the figure as plain data.

import type { Live } from "../figure/live";
import type { Deck } from "../hosts/deck";
import { PAGE_ID } from "../hosts/page";

const POINTER_EVENTS = ["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"] as const;

const DRAGGABLE = "[data-part=stage], [data-part=film], label, input, dialog";

export type Position = [number, number];

/** Where a pointer is, as shares of an element's width and height. */
export function sharesOf(element: Element, { clientX, clientY }: MouseEvent): Position {
  const box = element.getBoundingClientRect();
  return [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
}

export function listenToStage(live: Live): void {
  const stage = live.part("stage");
  let held: number | undefined;
  const pass = (event: PointerEvent): void => {
    if (held !== undefined && event.pointerId !== held) return;
    if (event.type === "pointerdown") {
      if (event.button !== 0) return;
      held = event.pointerId;
      stage.setPointerCapture(held);
      stage.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    } else if (event.type === "pointerup" || event.type === "pointercancel") {
      held = undefined;
    }
    const [x, y] = sharesOf(stage, event);
    live.input("pointer", event.type, x, y, event.pointerType === "touch", event.shiftKey);
  };
  for (const type of POINTER_EVENTS) stage.addEventListener(type, pass);
  // One finger on empty ground is left to the browser, which scrolls the page with it.
  const claim = (event: TouchEvent): void => {
    if (event.cancelable && (event.touches.length > 1 || live.figure.hasHold())) event.preventDefault();
  };
  for (const type of ["touchstart", "touchmove"] as const) stage.addEventListener(type, claim, { passive: false });
}

/** Hides a drag of any part from the host, since a deck would take it for a swipe. */
export function keepDrags(root: ShadowRoot): void {
  const keep = (event: Event): void => {
    if ((event.target as Element).closest(DRAGGABLE)) event.stopPropagation();
  };
  for (const type of ["pointerdown", "pointermove", "touchstart", "touchmove"]) {
    root.addEventListener(type, keep, { passive: true });
  }
}

/** Buttons and fields name their action in `data-do`. */
export function listenToControls(live: Live): void {
  const scrubber = live.part("scrubber");
  // A press on the filmstrip picks the still under it; only a drag goes between stills.
  let pressedAt: number | undefined;
  scrubber.addEventListener("pointerdown", (event) => {
    pressedAt = event.clientX;
  });
  scrubber.addEventListener("pointermove", (event) => {
    if (Math.abs(event.clientX - (pressedAt ?? 0)) > 4) pressedAt = undefined;
  });
  // A finger swipes the filmstrip, so it reaches the stills and not the slider over them.
  const stills = live.part("stills");
  stills.addEventListener("click", ({ target }) => {
    const still = [...stills.children].findIndex((still) => still.contains(target as Node));
    if (still >= 0) live.input("control", "go-to-still", String(still));
  });
  // The slider over the chart stands only on snapshots, which its own small steps would never leave.
  live.part("rewind").addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    event.stopPropagation();
    live.input("control", "rewind-by", String(by));
  });
  const pass = (event: Event): void => {
    const control = (event.target as Element).closest<HTMLInputElement>("[data-do]");
    if (!control?.dataset.do || (control.tagName === "BUTTON") !== (event.type === "click")) return;
    if (control.type === "number" && control.value === "") return;
    const action = control === scrubber && pressedAt !== undefined ? "go-to-still" : control.dataset.do;
    // What is done in a dialog or at the desk is not for an audience, and must not be stored twice.
    if (control.closest("dialog, .desk")) live.act((figure) => figure.control(action, control.value));
    else live.input("control", action, control.value);
  };
  live.root.addEventListener("click", pass);
  live.root.addEventListener("input", pass);
}

/** Whether the focused control has its own use for a key. */
function controlNeeds(control: Element, key: string, byPointer: boolean): boolean {
  const isField = control.matches("textarea, input:not([type=range], [type=checkbox])");
  // A clicker turns the step from any control, except where typing would then go on in another step's words.
  if (key.startsWith("Page")) return isField && control.closest(".editor") !== null;
  if (isField) return true;
  if (control.matches("button, summary, [type=checkbox]")) return key === " " || key === "Enter";
  const wanted = control.matches("select") ? /^(Arrow|Home|End| )/ : /^(Arrow|Home|End)/;
  return control.matches("select, input:not([data-part=scrubber])") && !byPointer && wanted.test(key);
}

export function listenToKeys(host: HTMLElement, live: Live, deck: Deck, signal: AbortSignal): void {
  // A presenter who has clicked in the figure still expects the arrows to turn slides.
  // Someone who works it by keyboard does not.
  let byPointer = false;
  host.addEventListener("pointerdown", () => (byPointer = true), { signal, capture: true });
  // After a click on a preset, Space should play the layers and not click it again.
  let clicked: Element | null = null;
  live.root.addEventListener("pointerdown", ({ target }) => (clicked = (target as Element).closest("button")), {
    signal,
  });
  // Tab may have gone down in another frame, but it comes up here.
  host.addEventListener("keyup", ({ key }) => (byPointer &&= key !== "Tab"), { signal });

  const handle = (event: KeyboardEvent) => {
    // The focus stays behind when a slide is turned.
    if (!deck.isShowing) return deck.offer(event);
    const control = event.composedPath()[0] as Element;
    const inDialog = live.openDialog !== null;
    const plays = event.key === " " && byPointer && control === clicked;
    // The first tab is the one that a class sees, so there a slider that has been clicked leaves the arrows to the layers.
    const isPresenters = deck.surrounds || (control.matches("input") && live.part("app").dataset.tab === "flow");
    if (inDialog || (!plays && controlNeeds(control, event.key, byPointer && isPresenters)))
      return event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.altKey) return;

    const shapeNeedsArrows = live.figure.needsArrows() && !byPointer && event.key.startsWith("Arrow");
    const scrubberNeedsArrows = control === live.part("scrubber") && !byPointer && event.key.startsWith("Arrow");
    if (!shapeNeedsArrows && !scrubberNeedsArrows && deck.takes(event)) return;
    // These keys select a shape or the probe, for the arrows to move.
    if (/^[nap]$/i.test(event.key)) byPointer = false;

    // Caps Lock is no Shift.
    const key = /^[a-z]$/i.test(event.key) && !event.shiftKey ? event.key.toLowerCase() : event.key;
    const button = { "?": "[data-open=help]", f: "[data-act=fullscreen]" }[key];
    if (button) live.root.querySelector<HTMLElement>(button)?.click();
    else if (!live.input("key", event.shiftKey && key.startsWith("Arrow") ? `Shift+${key}` : key))
      return deck.offer(event);
    event.preventDefault();
    event.stopPropagation();
  };
  const owner: GlobalEventHandlers = host.id === PAGE_ID ? document : host;
  owner.addEventListener("keydown", handle, { signal });
}

export const isTyping = (event: Event): boolean =>
  (event.composedPath()[0] as Element).matches("textarea, [type=text], [type=number]");
