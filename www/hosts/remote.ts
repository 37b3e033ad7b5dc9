// The element's members by postMessage, for a page that holds the app in a frame. See docs/reference/embedding.md.
import type { WarpWeft } from "../element";

const METHODS = [
  "load",
  "save",
  "link",
  "train",
  "forward",
  "inverse",
  "logDensity",
  "play",
  "pause",
  "stats",
  "toClient",
  "importData",
  "export",
];

async function answer(element: WarpWeft, member: string, args: unknown[]): Promise<unknown> {
  await element.ready;
  if ((member === "time" || member === "step") && args.length > 0) element[member] = args[0] as number;
  if (member === "ready" || member === "time" || member === "step" || member === "duration") return element[member];
  if (!METHODS.includes(member)) throw new Error(`There is no member “${member}”.`);
  return Reflect.apply(Reflect.get(element, member), element, args);
}

/** Listens from the first moment, so that a request sent before the figure is ready waits and is not lost. */
export function listenToParent(element: WarpWeft): void {
  const onMessage = async ({ source, origin, data }: MessageEvent): Promise<void> => {
    if (source !== parent || typeof data?.warpweft !== "string") return;
    const reply = await answer(element, data.warpweft, Array.isArray(data.args) ? data.args : []).then(
      (result) => ({ result }),
      (error: Error) => ({ error: error.message }),
    );
    parent.postMessage({ warpweft: "reply", id: data.id, ...reply }, /^https?:/.test(origin) ? origin : "*");
  };
  addEventListener("message", onMessage);
  element.addEventListener("change", () => parent.postMessage({ warpweft: "change" }, "*"));
  element.ready.then(() => parent.postMessage({ warpweft: "ready" }, "*"));
}
