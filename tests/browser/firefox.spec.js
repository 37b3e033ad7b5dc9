import { launch } from "puppeteer-core";
import { findProgram } from "../../scripts/tools.js";
import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { expect, test } from "./support.js";

test("Firefox trains to exactly Chromium's weights, draws, drags and exports", async ({ page }) => {
  const executablePath = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
  needs(executablePath, "Firefox");
  const browser = await launch({ browser: "firefox", executablePath, timeout: 90_000 });
  try {
    const firefox = await browser.newPage();
    const errors = [];
    firefox.on("pageerror", (error) => errors.push(error.message));
    await firefox.setViewport({ width: 1280, height: 720 });
    await expectToWorkLike(page, firefox);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
