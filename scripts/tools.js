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
 * Runs a command line from the project's root, with the project's own tools on the path.
 * @param {string} command
 * @returns {boolean} whether it succeeded
 */
export function succeeds(command) {
  const env = { ...process.env, PATH: join(root, "node_modules/.bin") + delimiter + process.env.PATH };
  return spawnSync(command, { cwd: root, env, shell: true, stdio: "inherit" }).status === 0;
}

/**
 * Runs a command line as `succeeds` does, and exits if it fails.
 * @param {string} command
 */
export function run(command) {
  if (succeeds(command)) return;
  console.error(`Failed: ${command}`);
  process.exit(1);
}

/**
 * Installs a folder's npm packages, if they are missing or out of date.
 * @param {string} folder relative to the project's root
 */
export function installPackages(folder) {
  const installed = join(root, folder, "node_modules/.package-lock.json");
  const lockedAt = statSync(join(root, folder, "package-lock.json")).mtimeMs;
  if (existsSync(installed) && statSync(installed).mtimeMs >= lockedAt - 5000) return;
  // The package's `prepare` script is the build, which would start itself again.
  run(`npm ci --prefix ${folder} --ignore-scripts --include=dev --no-audit --no-fund`);
}

/** Installs the npm packages and Rust's wasm target, if they are missing or out of date. */
export function setUp() {
  installPackages(".");
  const library = spawnSync("rustc", ["--print", "target-libdir", "--target", WASM], { encoding: "utf8" });
  if (!existsSync(library.stdout?.trim() ?? "")) run(`rustup target add ${WASM}`);
}
