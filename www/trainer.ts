// The line to a trainer: in a worker, or on this thread where a host forbids workers.
import { Runner } from "../build/warpweft.js";
import { workInSlices } from "./slices";

let workerUrl: string | undefined;

export class Trainer {
  private send?: (order: string) => void;
  private hangUp?: () => void;
  private workersFail = false;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly onReport: (report: string) => void,
    private readonly onLost: () => void,
  ) {}

  order(order: string): void {
    this.send ??= this.workersFail ? this.startHere() : this.startWorker();
    this.send(order);
  }

  stop(): void {
    this.hangUp?.();
    this.send = this.hangUp = undefined;
  }

  private startWorker(): (order: string) => void {
    try {
      workerUrl ??= URL.createObjectURL(new Blob([`(${warpweftBundle})();`], { type: "text/javascript" }));
      const worker = new Worker(workerUrl);
      worker.onmessage = ({ data }: MessageEvent<string>) => this.onReport(data);
      worker.onerror = (event) => {
        event.preventDefault();
        this.workersFail = true;
        this.stop();
        this.onLost();
      };
      worker.postMessage(this.module);
      this.hangUp = () => worker.terminate();
      return (order) => worker.postMessage(order);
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
