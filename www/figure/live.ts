// A figure at work: it carries requests to the trainers, does what follows from each action, and asks
// for frames for as long as any are needed.

import { type Effects, Figure, type Message, type Parked, type Presence } from "../../build/warpweft.js";
import type { Trained } from "../api";
import { windowOf } from "../hosts/page";
import { store } from "../storage/store";
import { Trainer } from "../training/trainer";
import { yieldToBrowser } from "./slices";
import { withSwatches } from "./styles";
import { guarded, panic } from "./wasm";

/** Device pixels to a pixel of a window. */
function pixelRatio(view: Window): number {
  const { frameElement, parent, screen, innerWidth, innerHeight, devicePixelRatio } = view;
  const shown = frameElement?.getBoundingClientRect().width;
  if (shown && innerWidth) return (parent.devicePixelRatio * Math.ceil((shown / innerWidth) * 20 - 0.2)) / 20;
  if (parent === view) return devicePixelRatio;
  // A deck on another origin may enlarge a frame without telling it, as far as this screen or a projector's.
  const across = Math.max(screen.width * devicePixelRatio, 1920) / innerWidth;
  const down = Math.max(screen.height * devicePixelRatio, 1080) / innerHeight;
  return Math.max(devicePixelRatio, Math.min(across, down, 2 * devicePixelRatio));
}

/** Milliseconds between a change and its autosave, so that a drag is not written at every move. */
const SAVE_DELAY = 300;

/** The figures that are in a document. */
const attached = new Set<Live>();

/** The figure at work in an element that is in a document, once it has started. */
export function liveIn(host: Element | null): Live | undefined {
  return [...attached].find((live) => live.root.host === host);
}

/** A person's input as plain data: a method of the figure, and its arguments. */
export type Input = {
  [Name in "control" | "key" | "pointer" | "zoom"]: [Name, ...Parameters<Figure[Name]>];
}["control" | "key" | "pointer" | "zoom"];

export class Live {
  /** Hears of each input that the figure has taken. */
  onInput?: (input: Input) => void;
  /** A speaker's copy leaves storage to the audience's, whose saves would come back late and take it back in time. */
  usesStorage = true;
  private state: Figure | Parked;
  /** The window that it was last attached in. */
  private view: Window = window;
  private readonly trainers: Trainer[];
  private readonly awaited = new Map<number, (outcome: Trained) => void>();
  private presence: Presence = "hidden";
  private saveTimer: number | undefined;
  /** The store's revision, as far as the figure has taken it up or written it. */
  private revision = store.revision;
  private frameRequest = 0;
  private lastFrame: number | undefined;

  constructor(
    readonly root: ShadowRoot,
    module: WebAssembly.Module,
    private readonly onEffects: (effects: Effects) => void,
  ) {
    this.state = guarded(new Figure(root, store));
    this.figure.tell({ presence: this.presence });
    queueMicrotask(this.park);
    const trainer = (_: unknown, index: number): Trainer =>
      new Trainer(
        module,
        (report) => this.act((figure) => figure.onReport(index, ...report)),
        () => this.tell({ trainerReplaced: index }),
      );
    this.trainers = Array.from({ length: this.figure.trainers() }, trainer);
  }

  get figure(): Figure {
    if (this.state instanceof Figure) return this.state;
    const figure = guarded(new Figure(this.root, store, this.state));
    this.state = figure;
    queueMicrotask(this.park);
    return figure;
  }

  part<T extends HTMLElement = HTMLElement>(name: string): T {
    return this.root.querySelector(`[data-part="${name}"]`) as T;
  }

  get openDialog(): HTMLDialogElement | null {
    return this.root.querySelector("dialog[open]");
  }

  /** Does something to the figure, and then whatever follows from it. */
  act<T>(action: (figure: Figure) => T): T {
    if (panic) throw new Error(`Warpweft has stopped: ${panic}`);
    const isUpToDate = this.revision === store.revision;
    const result = action(this.figure);
    if (isUpToDate) this.revision = store.revision;
    this.dispatch();
    this.wake();
    return result;
  }

  /** Gives the figure a person's input. The result is false for a key that means nothing to it. */
  input(...input: Input): boolean {
    const [method, ...parts] = input;
    const isTaken = this.act((figure) => Reflect.apply(figure[method], figure, parts)) !== false;
    if (isTaken) this.onInput?.(input);
    return isTaken;
  }

  /** Gives the figure a program's message. */
  tell(message: Message): void {
    this.act((figure) => figure.tell(message));
  }

  notify(words: unknown): void {
    this.tell({ notify: words instanceof Error ? words.message : String(words) });
  }

  train(steps?: number, seconds?: number): Promise<Trained> {
    return new Promise((resolve) => this.act((figure) => this.awaited.set(figure.train(steps, seconds), resolve)));
  }

  /** Out of sight, a figure neither trains of its own accord nor draws. */
  setPresence(presence: Presence): void {
    if (presence === this.presence) return;
    this.presence = presence;
    this.view.cancelAnimationFrame(this.frameRequest);
    this.frameRequest = 0;
    this.lastFrame = undefined;
    this.tell({ presence });
    if (presence === "printing") this.paint();
  }

  /** Reading a large scene, measuring it and painting it are each long, so each is given a task of its own. */
  async paintNewScene(): Promise<void> {
    do await yieldToBrowser();
    while (!panic && this.figure.prepare());
    this.paint();
  }

  /** Paints at once, in sight or not. A printer is given a trained picture. */
  paint(): void {
    if (this.presence === "printing") this.act((figure) => figure.finishTraining());
    this.act((figure) => {
      figure.measure(pixelRatio(this.view));
      figure.paintNow();
    });
  }

  remeasure(): void {
    if (panic || !this.figure.measure(pixelRatio(this.view))) return;
    if (this.presence === "visible") this.act((figure) => figure.frame(0));
    if (this.presence === "printing") this.paint();
  }

  /** Reads the colours again. */
  readonly restyle = (): void => {
    withSwatches(this.root, (swatches) => this.act((figure) => figure.restyle(swatches)));
    if (this.presence === "printing") this.paint();
  };

  /** Writes the user's work now, if there is any. */
  readonly save = (): void => {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    if (!panic && this.usesStorage) this.tell("save");
  };

  /** Takes up what other tabs and figures have stored. */
  readonly catchUp = (): void => {
    if (this.revision === store.revision || panic || !this.usesStorage) return;
    this.revision = store.revision;
    this.tell("catchUp");
    // A field must hold the newer text before a key changes it.
    this.paint();
  };

  attach(): void {
    attached.add(this);
    this.view = windowOf(this.root);
  }

  /** Decks move their slides about, so the figure waits to see whether it is put back at once. */
  detach(): void {
    attached.delete(this);
    this.save();
    this.setPresence("hidden");
    queueMicrotask(() => {
      if (attached.has(this)) return;
      this.tell("stopTraining");
      this.park();
    });
  }

  /**
   * Outside a document, a figure gives up its workers, and wasm gives up the markup, which could otherwise never be
   * collected. If it is shown again, it carries on from its last weights.
   */
  private readonly park = (): void => {
    if (attached.has(this) || this.awaited.size > 0 || panic || !(this.state instanceof Figure)) return;
    this.dismissTrainers();
    this.state = this.state.park();
  };

  private dismissTrainers(): void {
    for (const [index, trainer] of this.trainers.entries()) {
      if (!trainer.isStarted) continue;
      trainer.stop();
      this.figure.tell({ trainerReplaced: index });
    }
  }

  private dispatch(): void {
    // A lecture has dozens of figures, which must not each keep their workers. An unfinished run resumes on return.
    if (this.presence !== "visible" && !this.figure.isTraining()) this.dismissTrainers();
    for (const [index, trainer] of this.trainers.entries()) {
      for (const request of this.figure.takeRequests(index)) trainer.request(request);
    }
    const effects = this.figure.takeEffects();
    for (const { job, ...outcome } of effects.outcomes) {
      this.awaited.get(job)?.(outcome);
      this.awaited.delete(job);
      queueMicrotask(this.park);
    }
    if (effects.saveIsDue) this.saveTimer ??= setTimeout(this.save, SAVE_DELAY);
    this.onEffects(effects);
  }

  private wake(): void {
    if (this.presence === "visible") this.frameRequest ||= this.view.requestAnimationFrame(this.frame);
  }

  private readonly frame = (now: number): void => {
    this.frameRequest = 0;
    if (panic) return;
    // After a stall, the animation goes on from where it was and does not jump.
    this.figure.frame(Math.min(now - (this.lastFrame ?? now), 100) / 1000);
    this.dispatch();
    this.lastFrame = this.figure.needsFrame() ? now : undefined;
    if (this.lastFrame !== undefined) this.wake();
  };
}
