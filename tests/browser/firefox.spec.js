import { launch } from "puppeteer-core";
import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { expect, test } from "./support.js";

test("Firefox trains to exactly Chromium's weights, draws, drags and exports @slow", async ({ page }) => {
  const names = ["firefox-esr", "firefox", "Firefox.app/Contents/MacOS/firefox", "Mozilla Firefox/firefox"];
  const executablePath = needs("FIREFOX", names);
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
