import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { test } from "./support.js";
import { withWebKit } from "./webkit.js";

test("WebKit trains to exactly Chromium's weights, draws, drags and exports @slow", async ({ page }) => {
  const driverPath = needs("WEBKIT_DRIVER", ["WebKitWebDriver"]);
  const xvfbPath = needs("XVFB", ["Xvfb"]);
  await withWebKit({ driverPath, xvfbPath }, (webkit) => expectToWorkLike(page, webkit));
});
