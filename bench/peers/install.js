// Installs the peers in a temporary folder, once. They are no dependency of the project.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const FOLDER = join(tmpdir(), "warpweft-peers");
export const PYTHON = join(FOLDER, "python/bin/python");
const FROM_PYPI = ["jax==0.10.2", "optax==0.2.9", "torch==2.13.0", "zuko==1.6.0"];
const FROM_NPM = ["@tensorflow/tfjs-core@4.22.0", "@tensorflow/tfjs-backend-wasm@4.22.0"];
export const VERSIONS = [...FROM_PYPI, ...FROM_NPM].join(", ");

export function install() {
  const stamp = join(FOLDER, "installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === VERSIONS) return;
  console.error(`Installing the peers in ${FOLDER}. They take up to 5 GB.`);
  mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
  const run = (program, ...words) => execFileSync(program, words, { cwd: FOLDER, stdio: ["ignore", 2, 2] });
  run("python3", "-m", "venv", "python");
  run(PYTHON, "-m", "pip", "install", "--quiet", "--no-cache-dir", ...FROM_PYPI);
  run("npm", "install", "--prefix", ".", "--no-audit", "--no-fund", ...FROM_NPM);
  writeFileSync(stamp, VERSIONS);
}
