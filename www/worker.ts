// A classic worker, since from disk and in sandboxes Chromium refuses a module worker.
// Its first message is the compiled module; the rest are orders. It answers with reports, and when it has
// nothing left to do, with the number of orders that it has had.
import { initSync, Runner } from "../build/warpweft.js";
import { workInSlices } from "./slices";

self.onunhandledrejection = (event) => {
  event.preventDefault();
  reportError(event.reason);
};
self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  initSync({ module });
  let orders = 0;
  const obey = workInSlices(
    new Runner(),
    14,
    (report) => postMessage(report),
    () => postMessage(orders),
  );
  self.onmessage = ({ data: order }: MessageEvent<string>) => {
    orders++;
    obey(order);
  };
};
self.onmessageerror = () => reportError(new Error("The module did not arrive."));
