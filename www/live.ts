// A figure at work: it carries orders to the trainer and asks for frames for as long as any are needed.

import { Figure, type Parked } from "../build/warpweft.js";
import type { Trained } from "./api";
import { Trainer } from "./trainer";
import { guarded, panic } from "./wasm";

/** Device pixels to a pixel of this window. */
function density(): number {
  const shown = frameElement?.getBoundingClientRect().width;
  if (shown && innerWidth) return (parent.devicePixelRatio * Math.ceil((shown / innerWidth) * 20 - 0.2)) / 20;
  if (parent === window) return devicePixelRatio;
  // A deck on another origin may enlarge a frame without telling it, as far as this screen or a projector's.
  const across = Math.max(screen.width * devicePixelRatio, 1920) / innerWidth;
  const down = Math.max(screen.height * devicePixelRatio, 1080) / innerHeight;
  return Math.max(devicePixelRatio, Math.min(across, down, 2 * devicePixelRatio));
}

export class Live {
  private state: Figure | Parked;
  private attached = false;
  private readonly trainers: Trainer[];
  private readonly requests = new Map<number, (outcome: Trained) => void>();
  private visible = false;
  private painted = false;
  private frameRequest = 0;
  private lastFrame: number | undefined;
  private revision = 0;

  constructor(
    readonly root: ShadowRoot,
    module: WebAssembly.Module,
    private readonly onChange: () => void,
  ) {
    this.state = guarded(new Figure(root));
    this.figure.suspend(true);
    queueMicrotask(this.park);
    const trainer = (_: unknown, index: number): Trainer =>
      new Trainer(
        module,
        (report) => this.act((figure) => figure.hear(index, report)),
        () => this.act((figure) => figure.restartTrainer(index)),
      );
    this.trainers = Array.from({ length: this.figure.trainers() }, trainer);
  }

  get figure(): Figure {
    if (this.state instanceof Figure) return this.state;
    const figure = guarded(new Figure(this.root));
    figure.resume(this.state);
    this.state = figure;
    queueMicrotask(this.park);
    return figure;
  }

  part<T extends HTMLElement = HTMLElement>(name: string): T {
    return this.root.querySelector(`[data-part="${name}"]`) as T;
  }

  /** Does something to the figure, and then whatever follows from it. */
  act<T>(action: (figure: Figure) => T): T {
    if (panic) throw new Error(`Warpweft has stopped: ${panic}`);
    const result = action(this.figure);
    this.dispatch();
    this.wake();
    return result;
  }

  notify(words: unknown): void {
    this.act((figure) => figure.notify(words instanceof Error ? words.message : String(words)));
  }

  train(steps?: number, seconds?: number): Promise<Trained> {
    return new Promise((resolve) => this.act((figure) => this.requests.set(figure.train(steps, seconds), resolve)));
  }

  /** Out of sight, a figure neither trains of its own accord nor draws. */
  setVisible(visible: boolean): void {
    if (visible === this.visible) return;
    this.visible = visible;
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = 0;
    this.lastFrame = undefined;
    this.act((figure) => figure.suspend(!visible));
    // A lecture has dozens of figures, which must not each keep their workers.
    if (!visible && this.figure.isIdle()) this.dismissTrainers();
  }

  /** Paints at once, in sight or not. The very first picture does not wait for the panels. */
  paint(): void {
    this.act((figure) => {
      figure.measure(density());
      if (this.painted) figure.wholeFrame();
      else figure.openingFrame();
      this.painted = true;
    });
  }

  remeasure(): void {
    if (!panic && this.figure.measure(density()) && this.visible) this.act((figure) => figure.frame(0));
  }

  attach(): void {
    this.attached = true;
  }

  /** Decks move their slides about, so the figure waits to see whether it is put back at once. */
  detach(): void {
    this.attached = false;
    this.setVisible(false);
    queueMicrotask(() => {
      if (this.attached) return;
      this.act((figure) => figure.endRequest());
      this.park();
    });
  }

  /**
   * Outside a document, a figure gives up its workers, and wasm gives up the markup, which could otherwise never be
   * collected. If it is shown again, it carries on from its last weights.
   */
  private readonly park = (): void => {
    if (this.attached || this.requests.size > 0 || panic || !(this.state instanceof Figure)) return;
    this.dismissTrainers();
    this.state = this.state.park();
  };

  private dismissTrainers(): void {
    for (const [index, trainer] of this.trainers.entries()) {
      trainer.stop();
      this.figure.restartTrainer(index);
    }
  }

  private dispatch(): void {
    for (const [index, trainer] of this.trainers.entries()) {
      for (const order of this.figure.orders(index)) trainer.order(order);
    }
    for (const { job, ...outcome } of JSON.parse(this.figure.outcomes()) as (Trained & { job: number })[]) {
      this.requests.get(job)?.(outcome);
      this.requests.delete(job);
      queueMicrotask(this.park);
    }
    if (this.revision !== this.figure.revision()) {
      this.revision = this.figure.revision();
      queueMicrotask(this.onChange);
    }
  }

  private wake(): void {
    if (this.visible) this.frameRequest ||= requestAnimationFrame(this.frame);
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
