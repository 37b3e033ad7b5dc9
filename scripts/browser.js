// Finds the browsers and other programs that the tests and the benchmark drive, and downloads Chromium if it can.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { chromium } from "@playwright/test";
import { root, succeeds } from "./tools.js";

/** This file records a failed download, so that later runs do not wait for another. `npm ci` removes it. */
const DOWNLOAD_FAILED = join(root, "node_modules/.cache/chromium-download-failed");

/** These folders hold the applications of macOS and Windows, which are not on the path. */
const APPLICATION_FOLDERS = [
  "/Applications",
  process.env.HOME && join(process.env.HOME, "Applications"),
  process.env.LOCALAPPDATA,
  process.env.PROGRAMFILES,
  process.env["PROGRAMFILES(X86)"],
].filter((folder) => folder !== undefined);

const SYSTEM_CHROMIUMS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "Chromium.app/Contents/MacOS/Chromium",
  "Google Chrome.app/Contents/MacOS/Google Chrome",
  "Chromium/Application/chrome",
  "Google/Chrome/Application/chrome",
  "Microsoft/Edge/Application/msedge",
];

/**
 * Finds the first of these programs that is installed. The environment variable, if set, overrides the search.
 * @param {string} variable
 * @param {string[]} names relative to a folder on the path or a folder of applications
 * @returns {string | undefined}
 */
export function findProgram(variable, names) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...APPLICATION_FOLDERS];
  const suffix = process.platform === "win32" ? ".exe" : "";
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name + suffix)));
  return process.env[variable] || paths.find(existsSync);
}

/** @returns {string | undefined} the path of Playwright's Chromium, if it is downloaded and can start */
function downloadedChromium() {
  const path = chromium.executablePath();
  if (!existsSync(path)) return undefined;
  // On Linux it needs shared libraries that the download does not bring.
  return process.platform !== "linux" || spawnSync(path, ["--version"]).status === 0 ? path : undefined;
}

/** @returns {string | undefined} the path in CHROMIUM, or else of Playwright's Chromium, or else of the system's */
export function findChromium() {
  return process.env.CHROMIUM || downloadedChromium() || findProgram("CHROMIUM", SYSTEM_CHROMIUMS);
}

/** Downloads Playwright's Chromium unless one is chosen or downloaded already, and exits if there is none to use. */
export function setUpChromium() {
  if (process.env.CHROMIUM || downloadedChromium()) return;
  if (existsSync(DOWNLOAD_FAILED) && findChromium()) return;
  // The full browser is wanted, because the headless shell cannot encode video.
  if (succeeds("playwright install --no-shell chromium") && downloadedChromium()) return;
  mkdirSync(dirname(DOWNLOAD_FAILED), { recursive: true });
  writeFileSync(DOWNLOAD_FAILED, "");
  const fallback = findChromium();
  if (!fallback) {
    console.error(
      "Playwright's Chromium could not be set up. Install Chromium or Chrome, or set CHROMIUM to its path.",
    );
    process.exit(1);
  }
  console.log(`Playwright's Chromium could not be set up, so ${fallback} is used.`);
}

/** Each new window would start a process for its address bar's menus, which takes about as long as our page. */
const UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup";

/** @returns {Promise<import("@playwright/test").LaunchOptions>} */
export async function launchOptions() {
  const options = { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] };
  // Chromium heeds only the last list of disabled features, so ours must repeat the one that Playwright gives.
  // The environment passes it on to the processes that run the tests.
  if (!process.env.PLAYWRIGHTS_DISABLED_FEATURES) {
    const probe = await chromium.launchServer(options);
    const given = probe.process().spawnargs.find((part) => part.startsWith("--disable-features="));
    process.env.PLAYWRIGHTS_DISABLED_FEATURES = given ?? "--disable-features=";
    await probe.kill();
  }
  return { ...options, args: [...options.args, `${process.env.PLAYWRIGHTS_DISABLED_FEATURES},${UNUSED_FEATURES}`] };
}
