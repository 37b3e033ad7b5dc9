import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  globalSetup: "./tests/browser/fit-moons.js",
  // A quick test often waits, so three together keep two cores busy. A slow one may fill every core, or share a folder.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 720 }, launchOptions: await launchOptions() },
  // A test is tagged @slow if it takes long, or needs any program but Chromium.
  projects: [
    { name: "quick", grepInvert: /@slow/, fullyParallel: true },
    { name: "slow", grep: /@slow/, workers: 1 },
  ],
});
