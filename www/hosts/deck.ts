// Life on a slide: knowing whether the slide is showing, and leaving the clicker to the deck.
import { PAGE_ID, windowOf } from "./page";

const CLICKER = /^(Page|Arrow)/;
/** A browser scrolls with these keys, and a deck turns its slides. */
const SCROLLING = /^(Page.+|Arrow.+|Home|End| )$/;
/** The clicker's keys by their legacy codes, which is how reveal.js relays them. */
const CLICKER_CODES: Record<number, string> = {
  33: "PageUp",
  34: "PageDown",
  37: "ArrowLeft",
  38: "ArrowUp",
  39: "ArrowRight",
  40: "ArrowDown",
};

/** These hold a figure in reveal.js, Marp and Slidev. */
const DECKS = ".reveal, .bespoke-marp-parent, .slidev-page";
/** In these the figure can be seen, but its slide is not being presented. */
const NOT_PRESENTED = ".reveal.overview, .reveal.paused, #upcoming-slide, .slidev-page:not(#slideshow *)";
/** Slidev takes pictures of its export layout with no print event. A frame from another origin must be told of it. */
const EXPORT_LAYOUTS = ".print-slide-container, [deck=print]";

/** What the clicker does to a figure, before the deck gets its turn. */
export interface Clicker {
  /** Plays the next layer or build that way, and says whether there was one. */
  press(backwards: boolean): boolean;
  /** Whether the figure has builds, or steps through its layers as `fragments`. */
  isWanted(): boolean;
}

export function isOn(element: Element, attribute: string): boolean {
  return element.hasAttribute(attribute) && element.getAttribute(attribute) !== "false";
}

/** The element and all that holds it, out through shadow roots and frames of the same origin. */
export function ancestors(element: Element | null | undefined): Element[] {
  if (!element) return [];
  const holder = element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  return [element, ...ancestors(holder ?? element.ownerDocument.defaultView?.frameElement)];
}

/** Whether an element is drawn within its window, and so is each frame of the same origin around it. */
function isInView(element: Element): boolean {
  const { innerWidth, innerHeight, frameElement } = windowOf(element);
  // A slide that is still sliding in counts as in view, or a quick press would pass its figure by.
  const slides = element.closest(".reveal .slides:not(.reveal-scroll *)");
  const { left, right, top, bottom } = (slides ?? element).getBoundingClientRect();
  // Marp hides a slide with `content-visibility`, which leaves its boxes where they were.
  const isDrawn = element.checkVisibility({ visibilityProperty: true });
  const overlaps = right > 0 && left < innerWidth && bottom > 0 && top < innerHeight;
  return isDrawn && overlaps && (!frameElement || isInView(frameElement));
}

/** The clicker's key in a `triggerKey` message, if that is what this is. */
function relayedKey(data: unknown): string | undefined {
  if (typeof data !== "string" || !data.includes("triggerKey")) return;
  try {
    const { method, args } = JSON.parse(data);
    return method === "triggerKey" ? CLICKER_CODES[args[0]] : undefined;
  } catch {
    return;
  }
}

/** The element's window, and each window of the same origin around it. */
function windowsAround(element: Element): Window[] {
  const view = windowOf(element);
  return view.frameElement ? [view, ...windowsAround(view.frameElement)] : [view];
}

/**
 * These hear a message before reveal.js does. Chromium calls a window's message listeners in the order in which they
 * were added, capturing or not, so this one is added as soon as the script runs.
 */
const earlyListeners = new Set<(event: MessageEvent) => void>();
addEventListener(
  "message",
  (event) => {
    for (const listener of earlyListeners) listener(event);
  },
  { capture: true },
);

export class Deck {
  private readonly view: Window;
  /** Whether the deck, if there is one, is beyond this frame, where keys do not reach by themselves. */
  private readonly framed: boolean;
  /** Whether it is also on another origin, so that messages are the only way to it. */
  private readonly foreign: boolean;
  /** What a reveal.js deck around this frame last said of its slide; undefined until one is known. */
  private frameIsShowing: boolean | undefined;
  /** reveal.js takes the focus from a frame once for each time that it starts it. */
  private blursToUndo = 0;
  /** Whether the script of Share's snippet passes the speaker view's keys to this frame. */
  private hasRelay = false;

  constructor(
    private readonly host: HTMLElement,
    private readonly clicker: Clicker,
    private readonly onTurn: () => void,
    signal: AbortSignal,
  ) {
    const view = windowOf(host);
    this.view = view;
    this.framed = view.parent !== view && !host.closest(DECKS);
    this.foreign = this.framed && !view.frameElement;
    // Capturing at a window comes before a deck's own listener, and before that of a speaker view around the deck.
    for (const each of windowsAround(host))
      each.addEventListener("keydown", this.interceptKey, { signal, capture: true });
    earlyListeners.add(this.interceptRelayedKey);
    signal.addEventListener("abort", () => earlyListeners.delete(this.interceptRelayedKey));
    if (!this.framed) return;
    view.addEventListener("message", this.onSlideMessage, { signal });
    host.addEventListener("pointerdown", () => this.frameIsShowing === false && this.turn(true), {
      signal,
      capture: true,
    });
    if (!this.foreign) return;
    view.addEventListener("blur", this.keepFocus, { signal });
    for (const type of ["click", "input"]) host.shadowRoot?.addEventListener(type, this.afterUse, { signal });
    // reveal.js says nothing to a frame that loads ahead of its slide, so only the author can tell us that
    // silence means "not yet". In case the slide is showing already, the deck is asked to say so again.
    if (host.getAttribute("deck") === "reveal") this.frameIsShowing = false;
    this.tellReveal("startEmbeddedContent");
    if (!this.isInSpeakerView) return;
    // The snippet's script offers this frame every key, until it is told that nobody is here to give them back.
    view.parent.postMessage("warpweft:listening", "*");
    signal.addEventListener("abort", () => view.parent.postMessage("warpweft:gone", "*"));
  }

  /** Whether the figure is part of something larger, which may have a use for the clicker's keys. */
  get surrounds(): boolean {
    return this.framed || this.host.id !== PAGE_ID;
  }

  get isShowing(): boolean {
    const slides = this.around(".reveal .slides section, .reveal .slide-background");
    if (slides.length === 0) return this.frameIsShowing !== false;
    const allLaidOut = this.around(".reveal-scroll, .reveal-print, .print-pdf").length > 0;
    return allLaidOut || slides.every((slide) => slide.matches(".present"));
  }

  /** Whether this is one of the copies that reveal.js's speaker view loads. */
  get isInSpeakerView(): boolean {
    if (windowsAround(this.host).some(({ location }) => /[?&]receiver\b/.test(location.search))) return true;
    // From another origin only its outline can be seen: a window that another has opened, with two decks in it.
    const { top, parent } = this.view;
    return this.foreign && this.host.matches("[deck=reveal]") && top !== parent && !!top?.opener && top.length === 2;
  }

  /** Whether this copy is in a speaker view whose keys pass it by. */
  get missesClicker(): boolean {
    return this.foreign && this.isInSpeakerView && !this.hasRelay && this.clicker.isWanted();
  }

  /** Whether the figure is in sight on the slide that is being presented. */
  get isPresented(): boolean {
    return this.isShowing && this.around(NOT_PRESENTED).length === 0 && isInView(this.host);
  }

  /** Whether the figure stands in an exported article, which is read and not presented. */
  get isArticle(): boolean {
    return this.host.hasAttribute("in-article");
  }

  get isExporting(): boolean {
    return this.around(EXPORT_LAYOUTS).length > 0;
  }

  /** Leaves a clicker's key to the fragments or the deck, and says whether it did. */
  takes(event: KeyboardEvent): boolean {
    // Some clickers blank the screen by sending B.
    const blanks = event.key === "b" && this.isOnSlideOf(".reveal");
    if (!(blanks || CLICKER.test(event.key)) || !this.surrounds) return false;
    if (!blanks && this.stepsAsFragment(event.key, event)) return true;
    // A slider or menu that has the focus must not answer the key as well.
    if ((event.composedPath()[0] as Element).matches("input, select")) event.preventDefault();
    this.forward(event);
    this.returnFocus();
    return true;
  }

  /**
   * Gives a deck a key that the figure has no use for. Any other host is kept from it, since a notebook's shortcuts
   * can destroy work. Tab and Escape always pass, because they are how a keyboard leaves the figure.
   */
  offer(event: KeyboardEvent): void {
    if (this.foreign || this.around(DECKS).length > 0) this.forward(event);
    else if (event.key !== "Tab" && event.key !== "Escape") event.stopPropagation();
  }

  /** Carries a key out of the frame. Decks still read its legacy code. */
  private forward(event: KeyboardEvent): void {
    const { key, code, keyCode, shiftKey, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey) return;
    // A deck cancels only its own copy of the key, so the original would still scroll the panel or work a control.
    if (this.framed && this.isOnSlideOf(DECKS) && SCROLLING.test(key)) event.preventDefault();
    if (this.foreign) this.tellReveal("triggerKey", keyCode);
    if (this.foreign || !this.framed) return;
    const send = (type: string) =>
      this.view.frameElement?.dispatchEvent(new KeyboardEvent(type, { key, code, keyCode, shiftKey, bubbles: true }));
    send("keydown");
    // A deck that tracks held keys must see this one held, and then let go.
    this.view.parent.setTimeout(send, 0, "keyup");
  }

  private tellReveal(method: string, ...args: unknown[]): void {
    this.view.parent.postMessage(JSON.stringify({ method, args }), "*");
  }

  /** Whether one of these decks holds the figure, or a reveal.js deck is known to lie beyond its frame. */
  private isOnSlideOf(decks: string): boolean {
    return this.frameIsShowing !== undefined || this.around(decks).length > 0;
  }

  private around(selector: string): Element[] {
    return ancestors(this.host).filter((element) => element.matches(selector));
  }

  /** Handles keys pressed outside the figure. Those pressed inside it come to `takes`, unless a control needs them. */
  private readonly interceptKey = (event: KeyboardEvent): void => {
    const path = event.composedPath() as Element[];
    const inside = path.includes(this.host) || (this.host.id === PAGE_ID && event.view === this.view);
    const typing = path[0]?.matches?.("input, textarea, select, :read-write");
    // A reader scrolls an article with these keys, until they turn to a figure.
    if (inside || typing || this.isArticle) return;
    if (event.isTrusted && CLICKER.test(event.key)) this.stepsAsFragment(event.key, event);
  };

  /** Handles keys that reveal.js's speaker view relays. From disk, its window is too foreign to be listened to. */
  private readonly interceptRelayedKey = (event: MessageEvent<unknown>): void => {
    const key = relayedKey(event.data);
    if (key) this.stepsAsFragment(key, event);
  };

  /** Plays the layer or the build that a clicker's key asks for, if there is one, and then keeps the event from the deck. */
  private stepsAsFragment(key: string, event: Event & Partial<Pick<KeyboardEvent, "altKey" | "ctrlKey" | "metaKey">>) {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.press(key)) return false;
    event.preventDefault();
    event.stopImmediatePropagation();
    return true;
  }

  private press(key: string): boolean {
    return this.clicker.isWanted() && this.isPresented && this.clicker.press(/Up|Left/.test(key));
  }

  /** Hears reveal.js, and `SPEAKER_RELAY` in src/scene/saved/snippet.rs. */
  private readonly onSlideMessage = ({ source, data }: MessageEvent): void => {
    if (source !== this.view.parent) return;
    if (data === "slide:start" || data === "slide:stop") this.turn(data === "slide:start");
    if (typeof data?.speakerView !== "boolean") return;
    this.hasRelay = true;
    if (data.speakerView !== this.frameIsShowing) this.turn(data.speakerView);
    const key = CLICKER_CODES[data.key];
    if (key && !this.press(key)) this.tellReveal("triggerKey", data.key);
  };

  private turn(showing: boolean): void {
    this.frameIsShowing = showing;
    // Unless they are relayed, keys reach a frame on another origin only while it has the focus.
    const needsKeys = showing && this.foreign && !this.hasRelay && this.clicker.isWanted();
    this.blursToUndo = needsKeys ? this.blursToUndo + 1 : 0;
    if (needsKeys) this.view.focus();
    if (!showing && this.view.document.hasFocus()) this.view.parent.focus();
    this.onTurn();
  }

  private readonly keepFocus = (): void => {
    if (this.blursToUndo === 0) return;
    this.blursToUndo -= 1;
    setTimeout(() => this.frameIsShowing && this.view.focus());
  };

  /** With no panels there is little to type, so the focus goes back before the clicker's first press. */
  private readonly afterUse = (event: Event): void => {
    const inMenu = (event.target as Element).matches("select");
    const done = event.type === "input" ? inMenu : !inMenu && (event as MouseEvent).detail > 0;
    if (done && this.host.matches("[controls=minimal], [controls=none]") && !this.clicker.isWanted()) {
      this.returnFocus();
    }
  };

  /** A deck on another origin that is not reveal.js cannot be sent keys, so it gets the focus back. */
  private returnFocus(): void {
    if (this.foreign && this.frameIsShowing === undefined && this.host.id === PAGE_ID) this.view.parent.focus();
  }
}
