// What every script needs: running programs from the project's root, and setting up what is missing.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const WASM = "wasm32-unknown-unknown";
export const PAGE_PATH = join(root, "dist/index.html");

/** @returns {number} the bytes that the built page takes on disk */
export const pageSize = () => statSync(PAGE_PATH).size;

/**
 * Runs a command line with the project's own tools on the path, and exits if it fails.
 * @param {string} command
 */
export function run(command) {
  const env = { ...process.env, PATH: join(root, "node_modules/.bin") + delimiter + process.env.PATH };
  const { status } = spawnSync(command, { cwd: root, env, shell: true, stdio: "inherit" });
  if (status !== 0) {
    console.error(`Failed: ${command}`);
    process.exit(status ?? 1);
  }
}

export function setUp() {
  const installed = join(root, "node_modules/.package-lock.json");
  if (
    !existsSync(installed) ||
    statSync(installed).mtimeMs < statSync(join(root, "package-lock.json")).mtimeMs - 5000
  ) {
    // The package's `prepare` script is the build, which would start itself again.
    run("npm ci --ignore-scripts --include=dev --no-audit --no-fund");
  }
  const library = spawnSync("rustc", ["--print", "target-libdir", "--target", WASM], { encoding: "utf8" });
  if (!existsSync(library.stdout?.trim() ?? "")) run(`rustup target add ${WASM}`);
}

/**
 * The path of the first of these programs that is installed; the variable, if set, comes first.
 * @param {string} variable
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function findProgram(variable, names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** @returns {{ executablePath: string, args: string[] }} Playwright's launch options */
export function chromium() {
  const executablePath = findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  if (!executablePath) throw new Error("Chromium was not found. Install it, or set CHROMIUM to its path.");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}
