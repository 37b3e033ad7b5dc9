// The Python in which the slow tests run JupyterLab and the flow libraries.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./tools.js";

const OWN = join(root, "target/python", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
export const PYTHON = process.env.TEST_PYTHON || OWN;

/** Makes the project's own environment and fills it, unless TEST_PYTHON names one that is ready. */
export function setUpPython() {
  if (PYTHON !== OWN) return;
  if (!existsSync(OWN)) run("python3 -m venv target/python");
  run(`"${OWN}" -m pip install --quiet --requirement python/requirements-test.txt`);
}
