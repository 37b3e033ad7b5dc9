// Keeps a user's work under the scene that it started from. Where storage is forbidden, it keeps nothing.
import type { Live } from "./live";

const DELAY = 300;

export class Autosave {
  private key = "";
  /** Only a person's changes are kept: a program that drives the figure will do so again. */
  private touched = false;
  private timer: number | undefined;

  constructor(
    private readonly host: HTMLElement,
    private readonly live: Live,
  ) {
    for (const type of ["pointerdown", "input", "drop"]) host.addEventListener(type, this.touch, { capture: true });
  }

  readonly touch = (): void => {
    this.touched = true;
  };

  /** Turns to another start, and gives what was kept for it. */
  begin(start: string): string | undefined {
    const place = this.host.id || [...document.querySelectorAll("warp-weft")].indexOf(this.host);
    this.key = `warpweft ${location.pathname}${location.search} ${place} ${start}`;
    this.touched = false;
    const kept = this.storage((storage) => storage.getItem(this.key)) ?? undefined;
    this.live.part("restart").hidden = kept === undefined;
    return kept;
  }

  /** A program has loaded a scene. Nothing is kept until a person changes that one. */
  standBack(): void {
    this.touched = false;
    this.live.part("restart").hidden = true;
  }

  changed(): void {
    if (!this.touched) return;
    this.live.part("restart").hidden = false;
    this.timer ??= setTimeout(this.flush, DELAY);
  }

  /** Writes any change that is waiting. */
  private readonly flush = (): void => {
    if (this.timer === undefined) return;
    this.cancel();
    const scene = this.live.figure.autosave();
    if (scene) this.storage((storage) => storage.setItem(this.key, scene));
  };

  /** On leaving, the time may have moved on since the last change. */
  readonly leave = (): void => {
    if (!this.live.part("restart").hidden) this.changed();
    this.flush();
  };

  discard(): void {
    this.cancel();
    this.standBack();
    this.storage((storage) => storage.removeItem(this.key));
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private storage<T>(use: (storage: Storage) => T): T | undefined {
    try {
      return use(localStorage);
    } catch (error) {
      if ((error as Error).name !== "QuotaExceededError") return;
      this.touched = false;
      this.live.notify("This browser’s storage is full, so your work is not autosaved. Export it to keep it.");
    }
  }
}
