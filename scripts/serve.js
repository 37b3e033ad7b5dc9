import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Serves a folder on loopback. Port 0 asks for any free one.
 * @param {string} folder
 * @param {number} port
 * @returns {Promise<{ address: string, close: () => void }>}
 */
export function serve(folder, port) {
  const server = createServer(async (request, response) => {
    const path = normalize((request.url ?? "/").replace(/\?.*/, "").replace(/\/$/, "/index.html"));
    const content = await readFile(join(folder, path)).catch(() => undefined);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(content);
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({
        address: `http://127.0.0.1:${bound.port}/`,
        close: () => server.close().closeAllConnections(),
      });
    });
  });
}
