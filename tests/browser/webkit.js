// WebKitGTK on a virtual screen, behind the few methods of a page that the smoke test needs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Calls `use` with a page, and then ends the browser, its driver and its screen. */
export async function withWebKit({ driverPath, xvfbPath }, use) {
  const screen = spawn(xvfbPath, "-displayfd 1 -screen 0 1400x900x24".split(" "), {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [[display], port] = [await once(screen.stdout, "data"), await freePort()];
  // A thread waits while its functions are compiled. WebKitGTK signals every thread after compiling a function, and on
  // x86-64 a signal that arrives just after a wasm call returns overwrites the caller's variables.
  const env = { ...process.env, DISPLAY: `:${Number(display)}`, JSC_useConcurrentJIT: "false" };
  // In a process group of its own, which the browser's processes join.
  const driver = spawn(driverPath, [`--port=${port}`], { env, stdio: "ignore", detached: true });
  const call = async (path, body) => {
    const response = await fetch(
      `http://127.0.0.1:${port}${path}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  try {
    await expect(() => call("/status")).toPass({ timeout: 30_000 });
    const { sessionId } = await call("/session", { capabilities: { alwaysMatch: { timeouts: { script: 90_000 } } } });
    await use(pageOf((path, body) => call(`/session/${sessionId}/${path}`, body)));
  } finally {
    process.kill(-driver.pid);
    screen.kill();
  }
}

function pageOf(command) {
  const act = (action) => command("actions", { actions: [{ type: "pointer", id: "mouse", actions: [action] }] });
  return {
    command,
    goto: (url) => command("url", { url }),
    evaluate: (code, ...args) => command("execute/sync", { script: `return (${code})(...arguments)`, args }),
    touchDrag(from, to) {
      const [start, end] = [from, to].map(([x, y]) => ({ type: "pointerMove", x: Math.round(x), y: Math.round(y) }));
      const actions = [start, { type: "pointerDown", button: 0 }, end, { type: "pointerUp", button: 0 }];
      return command("actions", {
        actions: [{ type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions }],
      });
    },
    mouse: {
      move: (x, y) => act({ type: "pointerMove", x: Math.round(x), y: Math.round(y) }),
      down: () => act({ type: "pointerDown", button: 0 }),
      up: () => act({ type: "pointerUp", button: 0 }),
    },
  };
}
