import { findProgram } from "../../scripts/tools.js";
import { needs } from "./files.js";
import { expectToWorkLike } from "./smoke.js";
import { test } from "./support.js";
import { withWebKit } from "./webkit.js";

test("WebKit trains to exactly Chromium's weights, draws, drags and exports", async ({ page }) => {
  const [driverPath, xvfbPath] = [findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]), findProgram("XVFB", ["Xvfb"])];
  needs(driverPath, "WebKitWebDriver");
  needs(xvfbPath, "Xvfb");
  await withWebKit({ driverPath, xvfbPath }, (webkit) => expectToWorkLike(page, webkit));
});
