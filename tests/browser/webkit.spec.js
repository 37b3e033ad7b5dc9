import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { test } from "./support.js";
import { expectToTour } from "./tour.js";
import { withWebKit } from "./webkit.js";

test("WebKit trains to exactly Chromium's weights, drags, exports and tours the lessons @slow", async ({ page }) => {
  test.setTimeout(900_000);
  const driverPath = needs("WEBKIT_DRIVER", ["WebKitWebDriver"]);
  const xvfbPath = needs("XVFB", ["Xvfb"]);
  await withWebKit({ driverPath, xvfbPath }, async (webkit) => {
    await expectToWorkLike(page, webkit);
    await expectToTour(webkit);
  });
});
