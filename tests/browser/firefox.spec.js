import { launch } from "puppeteer-core";
import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { expect, test } from "./support.js";
import { expectToTour } from "./tour.js";

test("Firefox trains to exactly Chromium's weights, drags, exports and tours the lessons @slow", async ({ page }) => {
  test.setTimeout(900_000);
  const names = ["firefox-esr", "firefox", "Firefox.app/Contents/MacOS/firefox", "Mozilla Firefox/firefox"];
  const executablePath = needs("FIREFOX", names);
  const browser = await launch({ browser: "firefox", executablePath, timeout: 90_000 });
  try {
    const firefox = await browser.newPage();
    const errors = [];
    firefox.on("pageerror", (error) => errors.push(error.message));
    await firefox.setViewport({ width: 1280, height: 720 });
    firefox.touchDrag = async (from, to) => {
      const finger = await firefox.touchscreen.touchStart(...from);
      await finger.move(...to);
      await finger.end();
    };
    await expectToWorkLike(page, firefox);
    await expectToTour(firefox);
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
