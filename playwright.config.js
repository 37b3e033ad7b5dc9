import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/browser.js";

export default defineConfig({
  testDir: "tests/browser",
  // Each page keeps two cores busy: one draws and one trains.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { viewport: { width: 1280, height: 720 }, launchOptions: launchOptions() },
  // A test is tagged @slow if it takes long, or needs any program but Chromium.
  projects: [
    { name: "quick", grepInvert: /@slow/ },
    { name: "slow", grep: /@slow/ },
  ],
});
