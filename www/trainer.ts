// The line to a trainer: in a worker, or on this thread where a host forbids workers.
// A worker that dies is replaced: `onLost` asks for the orders with which a new one carries on.
import { Runner } from "../build/warpweft.js";
import { workInSlices } from "./slices";
import { Watchdog } from "./watchdog";

/** If so many workers in a row die before their first report, workers do not work here. */
const MOST_LOSSES = 3;

let workerUrl: string | undefined;

export class Trainer {
  private send?: (order: string) => void;
  private hangUp?: () => void;
  private losses = 0;
  private readonly watchdog = new Watchdog(() => this.replaceWorker());

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly onReport: (report: string) => void,
    private readonly onLost: () => void,
  ) {}

  order(order: string): void {
    this.send ??= this.losses < MOST_LOSSES ? this.startWorker() : this.startHere();
    this.send(order);
  }

  stop(): void {
    this.hangUp?.();
    this.send = this.hangUp = undefined;
  }

  private replaceWorker(): void {
    this.losses++;
    this.stop();
    this.onLost();
  }

  private startWorker(): (order: string) => void {
    try {
      workerUrl ??= URL.createObjectURL(new Blob([`(${warpweftBundle})();`], { type: "text/javascript" }));
      const worker = new Worker(workerUrl);
      let orders = 0;
      worker.onmessage = ({ data }: MessageEvent<string | number>) => {
        this.watchdog.hear();
        if (data === orders) this.watchdog.rest();
        if (typeof data === "number") return;
        this.losses = 0;
        this.onReport(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        // A script that ran and threw gives an ErrorEvent. One that a policy kept from loading gives a bare event.
        if (event instanceof ErrorEvent) console.warn("Warpweft lost a worker:", event.message);
        else this.losses = MOST_LOSSES;
        this.replaceWorker();
      };
      worker.postMessage(this.module);
      this.hangUp = () => {
        worker.onmessage = null;
        worker.onerror = (event) => event.preventDefault();
        worker.terminate();
        this.watchdog.rest();
      };
      return (order) => {
        orders++;
        this.watchdog.expect();
        worker.postMessage(order);
      };
    } catch {
      return this.startHere();
    }
  }

  private startHere(): (order: string) => void {
    const runner = new Runner();
    this.hangUp = () => runner.halt();
    return workInSlices(runner, 8, this.onReport);
  }
}
