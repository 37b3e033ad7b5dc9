// <warp-weft>: the public contract. docs/embedding.md describes each attribute and member.
import { checkSceneSize } from "../build/warpweft.js";
import type { ExportOptions, Stats, TableCounts, Trained } from "./api";
import { Autosave } from "./autosave";
import { isOn } from "./deck";
import { exportFrom } from "./export-dialog";
import { importData, takeTurn } from "./files";
import { listenToControls, listenToStage } from "./input";
import { Live } from "./live";
import { listenToMenus } from "./menus";
import { PAGE_ID } from "./page";
import { breathe } from "./slices";
import { watchSurroundings } from "./surroundings";
import { panic, panics, startWasm } from "./wasm";

/** `open` can be undone, and `load` cannot. */
type Opening = "load" | "open";

/** A constructed sheet needs no permission from a host's content security policy. */
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLES);

export class WarpWeft extends HTMLElement {
  /** @internal */
  static readonly observedAttributes = ["scene", "theme", "autoplay", "autotrain", "fragments"];

  /** The first picture is drawn. */
  readonly ready: Promise<void>;
  readonly #root = this.attachShadow({ mode: "open" });
  #started?: { live: Live; autosave: Autosave };
  #connection?: AbortController;
  /** What `load` was last given, unless the `scene` attribute has been set since. */
  #loaded?: string;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    this.#root.innerHTML = MARKUP;
    // A field's own events are no business of the host's.
    this.#root.addEventListener("input", (event) => event.stopPropagation());
    // If the module is compiled already, a parser must first be given time to set attributes and insert the element.
    this.ready = Promise.all([startWasm(), breathe()]).then(([module]) => this.#start(module));
    this.ready.catch((error: Error) => {
      this.#fail(
        `Warpweft could not start. It needs a recent browser, with WebAssembly and SIMD allowed. (${error.message})`,
      );
    });
  }

  async load(scene: object | string): Promise<void> {
    const text = typeof scene === "string" ? scene : JSON.stringify(scene);
    if (typeof scene !== "string" && !text?.startsWith("{")) throw new Error('A scene is an object with "version": 1.');
    await this.ready;
    this.#replace(text, "load");
  }

  save(): object {
    return JSON.parse(this.#live.figure.save());
  }

  async link(): Promise<string> {
    await this.ready;
    const scene = this.#live.figure.export();
    const link = scene.link(true);
    scene.free();
    return link;
  }

  async train({ steps, seconds }: { steps?: number; seconds?: number } = {}): Promise<Trained> {
    if (steps !== undefined && seconds !== undefined) throw new Error("Give train either steps or seconds, not both.");
    if (steps !== undefined && !(Number.isInteger(steps) && steps >= 1 && steps <= 1e9)) {
      throw new Error(`steps must be a whole number from 1 to a billion, not ${steps}.`);
    }
    if (seconds !== undefined && !(Number.isFinite(seconds) && seconds > 0)) {
      throw new Error(`seconds must be a positive number, not ${seconds}.`);
    }
    if (!this.#started) await this.ready;
    return this.#live.train(steps, seconds);
  }

  forward(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.carry(numbers(points), true);
  }

  inverse(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.carry(numbers(points), false);
  }

  logDensity(points: ArrayLike<number>): Float64Array {
    return this.#live.figure.logDensity(numbers(points));
  }

  get time(): number {
    return this.#live.figure.time;
  }

  set time(time: number) {
    if (typeof time !== "number" || Number.isNaN(time)) throw new Error(`time must be a number, not ${time}.`);
    this.#live.act((figure) => (figure.time = time));
  }

  get duration(): number {
    return this.#live.figure.duration();
  }

  play(): void {
    this.#live.act((figure) => figure.play());
  }

  pause(): void {
    this.#live.act((figure) => figure.pause());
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

  async importData(file: Blob): Promise<TableCounts | undefined> {
    await this.ready;
    return importData(this.#live, file);
  }

  async export(kind: string, options?: ExportOptions): Promise<Blob> {
    await this.ready;
    return exportFrom(this.#live, kind, options);
  }

  /** @internal */
  connectedCallback(): void {
    if (!this.#started || this.#connection || panic) return;
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    const { live, autosave } = this.#started;
    live.attach();
    watchSurroundings(this, live, signal);
    addEventListener("pagehide", autosave.leave, { signal });
    addEventListener("keydown", () => this.matches(`#${PAGE_ID}, :focus-within`) && autosave.touch(), {
      signal,
      capture: true,
    });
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
    this.#started?.autosave.leave();
    this.#started?.live.detach();
  }

  /** @internal */
  attributeChangedCallback(name: string): void {
    if (!this.#started || panic) return;
    const live = this.#live;
    if (name === "scene") this.#openStart("load");
    if (name === "autotrain") live.act((figure) => figure.autotrain(this.getAttribute("autotrain") !== "false"));
    if (name === "autoplay") live.act((figure) => figure.autoplay(isOn(this, "autoplay") && !isOn(this, "fragments")));
    if (name === "fragments" && isOn(this, "fragments")) this.time = 0;
    if (name === "theme") {
      live.part<HTMLSelectElement>("theme").value = this.getAttribute("theme") ?? "";
      live.act((figure) => figure.restyle());
    }
  }

  get #live(): Live {
    if (panic) throw new Error(`Warpweft has stopped: ${panic}`);
    if (!this.#started) throw new Error("This figure is not ready yet. Await its `ready` first.");
    return this.#started.live;
  }

  #start(module: WebAssembly.Module): void {
    const live = new Live(this.#root, module, () => {
      autosave.changed();
      this.dispatchEvent(new Event("change", { bubbles: true }));
    });
    const autosave = new Autosave(this, live);
    this.#started = { live, autosave };
    listenToStage(live);
    listenToControls(live);
    listenToMenus(this, live, () => {
      autosave.discard();
      if (this.#loaded === undefined) this.#openStart("open");
      else this.#replace(this.#loaded, "open");
    });
    if (this.isConnected) this.connectedCallback();
    for (const name of ["theme", "autotrain", "scene"]) this.attributeChangedCallback(name);
  }

  #replace(text: string, how: Opening): void {
    checkSceneSize(text.length);
    this.#started?.autosave.leave();
    this.#live.act((figure) => figure[how](text));
    takeTurn(this.#live);
    this.#started?.autosave.standBack();
    this.#loaded = text;
    this.#live.paint();
  }

  /** Opens the `scene` attribute, or the user's work on it. What cannot be opened leaves the present scene. */
  #openStart(how: Opening): void {
    const [live, autosave] = [this.#live, this.#started?.autosave];
    const start = this.getAttribute("scene") ?? "";
    autosave?.leave();
    try {
      live.act((figure) => figure[how](start));
      takeTurn(live);
      this.#loaded = undefined;
      const kept = autosave?.begin(start);
      if (kept) live.act((figure) => figure.load(kept));
      else this.attributeChangedCallback("autoplay");
      this.attributeChangedCallback("fragments");
    } catch (error) {
      live.notify(error);
    }
    live.paint();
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
