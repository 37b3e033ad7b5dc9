// <warp-weft>: the public contract. docs/reference/embedding.md describes each attribute and member.
import { checkSceneSize, type Effects, type Message } from "../build/warpweft.js";
import type { ExportOptions, LinkOptions, Stats, TableCounts, Trained } from "./api";
import { exportFrom } from "./export/exporter";
import { CallQueue } from "./figure/calls";
import { fitFormulas } from "./figure/formulas";
import { Live } from "./figure/live";
import { yieldToBrowser } from "./figure/slices";
import { addMarkup, adoptStyles, unpackParts } from "./figure/styles";
import { panic, panics, startWasm } from "./figure/wasm";
import { isOn } from "./hosts/deck";
import { hostOf, ownStart, PAGE_ID, showInAddress, windowOf } from "./hosts/page";
import { watchSurroundings } from "./hosts/surroundings";
import { keepDrags, listenToControls, listenToStage } from "./input/controls";
import { importData, supersedeImports } from "./input/files";
import { listenToPanels } from "./panels";
import { scoreStored } from "./panels/hand-ins";
import { openRecords } from "./panels/yours";
import { followTab } from "./storage/tabs";

export class WarpWeft extends HTMLElement {
  /** @internal */
  static readonly observedAttributes = ["scene", "theme", "autoplay", "autotrain", "fragments"];

  /** The first picture is drawn. */
  readonly ready: Promise<void>;
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #calls = new CallQueue();
  /** The `scene` attribute as it was before the first call. */
  #firstScene = "";
  #started?: Live;
  #sceneTheme?: string;
  #startError?: Error;
  #connection?: AbortController;

  constructor() {
    super();
    addMarkup(this.#root);
    // A field's own events are no business of the host's.
    this.#root.addEventListener("input", (event) => event.stopPropagation());
    // If the module is compiled already, a parser must first be given time to set attributes and insert the element.
    this.ready = Promise.all([startWasm(), openRecords(), unpackParts(), yieldToBrowser()]).then(([module]) =>
      this.#start(module),
    );
    this.ready.catch((error: Error) => {
      this.#startError = error;
      this.#calls.open();
      this.#fail(
        `Warpweft could not start. It needs a recent browser, with WebAssembly and SIMD allowed. (${error.message})`,
      );
    });
  }

  async load(scene: object | string): Promise<void> {
    const text = typeof scene === "string" ? scene : JSON.stringify(scene);
    if (typeof scene !== "string" && !text?.startsWith("{")) throw new Error('A scene is an object with "version": 3.');
    return this.#calls.replacing(async () => {
      const live = this.#live;
      checkSceneSize(text.length);
      live.act((figure) => figure.load(text));
      await live.paintNewScene();
    });
  }

  save(): object {
    return JSON.parse(this.#live.figure.save());
  }

  link({ work = false, notes = false }: LinkOptions = {}): Promise<string> {
    return this.#calls.using(() => this.#live.figure.link(work, notes));
  }

  async train({ steps, seconds }: { steps?: number; seconds?: number } = {}): Promise<Trained> {
    if (steps !== undefined && seconds !== undefined) throw new Error("Give train either steps or seconds, not both.");
    if (steps !== undefined && !(Number.isInteger(steps) && steps >= 1 && steps <= 1e9)) {
      throw new Error(`steps must be a whole number from 1 to a billion, not ${steps}.`);
    }
    if (seconds !== undefined && !(Number.isFinite(seconds) && seconds > 0)) {
      throw new Error(`seconds must be a positive number, not ${seconds}.`);
    }
    return this.#calls.training(() => this.#live.train(steps, seconds));
  }

  forward(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.transform(numbers(points), true);
  }

  inverse(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.transform(numbers(points), false);
  }

  logDensity(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.logDensity(numbers(points));
  }

  get time(): number {
    return this.#live.figure.time();
  }

  set time(time: number) {
    if (typeof time !== "number" || Number.isNaN(time)) throw new Error(`time must be a number, not ${time}.`);
    this.#move({ setTime: Math.min(Math.max(time, 0), Number.MAX_VALUE) });
  }

  get duration(): number {
    return this.#live.figure.duration();
  }

  /** The position in the lecture on show, from 0. It is null if there is none. */
  get step(): number | null {
    return this.#live.figure.step() ?? null;
  }

  set step(step: number) {
    if (!Number.isInteger(step) || step < 0) throw new Error(`step must be a whole number from 0, not ${step}.`);
    this.#move({ step });
    this.#live.paintNewScene();
  }

  play(): void {
    this.#move("play");
  }

  pause(): void {
    this.#move("pause");
  }

  stats(): Stats {
    return JSON.parse(this.#live.figure.stats());
  }

  toClient([x, y]: [number, number]): [number, number] {
    this.#live.remeasure();
    const [across = 0, down = 0] = this.#live.figure.locate(x, y);
    const box = this.#live.part("stage").getBoundingClientRect();
    return [box.left + across * box.width, box.top + down * box.height];
  }

  importData(file: Blob): Promise<TableCounts | undefined> {
    return this.#calls.importing(() => importData(this.#live, file, false));
  }

  export(kind: string, options?: ExportOptions): Promise<Blob> {
    return this.#calls.using(() => exportFrom(this.#live, kind, options));
  }

  /** @internal */
  adoptedCallback(): void {
    adoptStyles(this.#root);
  }

  /** @internal */
  connectedCallback(): void {
    if (!this.#started || this.#connection || panic) return;
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const live = this.#started;
    // JupyterLab takes keys before they reach the figure, unless it is told not to in this way.
    this.setAttribute("data-lm-suppress-shortcuts", "true");
    live.attach();
    watchSurroundings(this, live, signal);
    followTab(this, windowOf(this), live, signal);
    panics.addEventListener(
      "panic",
      () => this.#fail(`Warpweft met a fault and has stopped. Reload the page to carry on. (${panic})`),
      { signal },
    );
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#connection = undefined;
    if (panic) return;
    this.#started?.detach();
  }

  /** @internal */
  attributeChangedCallback(name: string): void {
    if (panic) return;
    if (name === "scene") {
      const scene = this.getAttribute("scene") ?? "";
      if (!this.#started && this.#calls.isEmpty) this.#firstScene = scene;
      else this.#calls.replacing(() => this.#openScene(scene));
    }
    if (!this.#started) return;
    const live = this.#live;
    if (name === "autotrain") live.act((figure) => figure.autotrain(this.getAttribute("autotrain") !== "false"));
    if (name === "autoplay" || name === "fragments") {
      live.act((figure) => figure.setOpening(isOn(this, "autoplay"), isOn(this, "fragments")));
    }
    if (name === "theme") {
      live.part<HTMLSelectElement>("theme").value = this.getAttribute("theme") ?? "";
      live.restyle();
    }
  }

  get #live(): Live {
    if (panic) throw new Error(`Warpweft has stopped: ${panic}`);
    if (this.#startError) throw this.#startError;
    if (!this.#started) throw new Error("This figure is not ready yet. Await its `ready` first.");
    return this.#started;
  }

  #move(message: Message): void {
    const live = this.#live;
    this.#calls.moving(
      () => live.tell(message),
      (error) => live.notify(error),
    );
  }

  #start(module: WebAssembly.Module): Promise<void> {
    if (!this.#root.querySelector(".app")) addMarkup(this.#root);
    const live = new Live(this.#root, module, (effects) => this.#onEffects(effects));
    this.#started = live;
    // Until now the markup was hidden, since laying it out empty would only delay the first picture.
    live.part("app").hidden = false;
    listenToStage(live);
    listenToControls(live);
    keepDrags(this.#root);
    fitFormulas(live.part("words"));
    listenToPanels(this, live);
    if (this.isConnected) this.connectedCallback();
    for (const name of ["theme", "autotrain", "autoplay"]) this.attributeChangedCallback(name);
    const painted = this.#openScene(this.#firstScene);
    this.#calls.open();
    return painted;
  }

  #openScene(scene: string): Promise<void> {
    const [host, own] = [hostOf(this), this.id === PAGE_ID ? ownStart() : ""];
    this.#live.act((figure) => figure.start(scene, host, own));
    return this.#live.paintNewScene();
  }

  #onEffects({ announce, loaded, hasUnscored }: Effects): void {
    if (hasUnscored) scoreStored(this.#live);
    if (loaded) supersedeImports(this.#live);
    // A step is read from its first line, wherever the last one was left.
    if (loaded) this.#root.querySelector("aside")?.scrollTo(0, 0);
    if (loaded && this.id === PAGE_ID) showInAddress(loaded.address, loaded.ownStart);
    if (loaded?.theme) this.#takeTheme(loaded.theme);
    if (announce) queueMicrotask(() => this.dispatchEvent(new Event("change", { bubbles: true })));
  }

  /** Takes a scene's theme, unless the host or a person has set another. */
  #takeTheme(theme: string): void {
    if ((this.getAttribute("theme") || this.#sceneTheme) !== this.#sceneTheme) return;
    this.#sceneTheme = theme;
    this.setAttribute("theme", theme);
  }

  #fail(words: string): void {
    this.#connection?.abort();
    const failure = this.#root.querySelector(".failure") as HTMLElement;
    [failure.textContent, failure.hidden] = [words, false];
    this.#root.querySelector(".app")?.setAttribute("hidden", "");
  }
}

function numbers(points: ArrayLike<number>): Float64Array {
  if (typeof points?.length !== "number" || (points.length > 0 && typeof points[0] !== "number")) {
    throw new Error("Points are one flat list of numbers: [x0, y0, x1, y1, …].");
  }
  return Float64Array.from(points);
}
