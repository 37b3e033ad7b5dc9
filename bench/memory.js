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
    const note = (instance) => {
      memories.push(instance.exports.memory);
      return instance;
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
  const bytes = (await Promise.all([page, ...page.workers()].map((scope) => scope.evaluate(sizes)))).flat();
  if (bytes.length < 2) throw new Error("The memories of the page and its worker were not both found.");
  return bytes.reduce((total, size) => total + size) / 1e6;
}
