// Long work in short slices, so that its thread still hears messages and draws.
import type { Runner } from "../build/warpweft.js";

/** Lets other tasks run. A timer would do too, but browsers slow timers down. */
export function yieldToBrowser(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Gives the function that takes requests. After one, the runner works in slices until it has nothing to do. */
export function workInSlices(
  runner: Runner,
  milliseconds: number,
  report: (json: string) => void,
  onIdle?: () => void,
): (request: string) => void {
  let working = false;
  return async (request) => {
    runner.handleRequest(request);
    if (working) return;
    working = true;
    for (;;) {
      await yieldToBrowser();
      const news = runner.work(milliseconds);
      if (news === undefined) break;
      report(news);
    }
    working = false;
    onIdle?.();
  };
}
