// How much memory the page holds.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** The resident memory of the browser's pages, in MB. */
export async function residentMemory(page) {
  const session = await page.context().browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", ids.join()]);
  return stdout.match(/\d+/g).reduce((total, kibibytes) => total + (kibibytes * 1024) / 1e6, 0);
}

/** Runs before the page's own script. It notes each wasm memory, there and in workers, which start from blobs. */
export function watchWasmMemory() {
  const watch = () => {
    self.memories = [];
    const note = (made) => {
      memories.push((made.instance ?? made).exports.memory);
      return made;
    };
    const { Instance, instantiate } = WebAssembly;
    WebAssembly.Instance = new Proxy(Instance, { construct: (_, parts) => note(new Instance(...parts)) });
    WebAssembly.instantiate = async (...parts) => note(await instantiate(...parts));
  };
  watch();
  window.Blob = new Proxy(Blob, {
    construct: (Blob, [parts, options]) =>
      new Blob(options?.type === "text/javascript" ? [`(${watch})();`, ...parts] : parts, options),
  });
}

/** In MB, of a page opened under `watchWasmMemory` and of its workers. Wasm memory never shrinks, so this is its peak. */
export async function wasmMemory(page) {
  const sizes = () => memories.map(({ buffer }) => buffer.byteLength);
  const found = await Promise.all([page, ...page.workers()].map((scope) => scope.evaluate(sizes)));
  if (!found[0].length || !found[1]?.length)
    throw new Error("The wasm memory of the page or its worker was not found.");
  return found.flat().reduce((total, size) => total + size) / 1e6;
}
