// The figure on a slide of the real reveal.js: inline, in a frame, and in a frame from another site.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/tools.js";
import { exported, needs } from "./files.js";
import {
  atRest,
  dragBlob,
  expectFitOfSmall,
  hover,
  letFramesPass,
  onScreen,
  SCRIPT,
  SMALL,
  small,
  test,
} from "./hosts.js";
import { adopt, expect, fitted, PAGE, stats } from "./support.js";

const PLACES = ["inline", "same-origin", "cross-origin"];
const SMALL_PAGE = readFileSync(`${root}dist/slide.html`, "utf8").replace(
  "<warp-weft ",
  `<warp-weft scene='${JSON.stringify(SMALL)}' `,
);

function embed(sites, place, settings, [width, height] = [900, 560]) {
  if (place === "inline") {
    const attributes = Object.entries(settings).map(([name, value]) => `${name}="${value}"`);
    return SCRIPT + small(`${attributes.join(" ")} style="width: ${width}px; height: ${height}px"`);
  }
  sites.write("small.html", SMALL_PAGE);
  const query = new URLSearchParams({ autoplay: false, ...settings });
  const site = place === "same-origin" ? sites.home : sites.abroad;
  return `<iframe src="${site}small.html?${query}" width="${width}" height="${height}" frameborder="0"></iframe>`;
}

async function viewOf(page) {
  const frame = await page.$("iframe");
  const view = frame ? await frame.contentFrame() : (page.mainFrame?.() ?? page);
  await adopt(view);
  return view;
}

/** Keeps the page's pending timers in `timers`, so that a test can wait until reveal.js has nothing left to do. */
function trackTimers() {
  const { setTimeout: start, clearTimeout: stop } = window;
  window.timers = new Set();
  window.setTimeout = (callback, ...rest) => {
    const finish = (...parts) => {
      timers.delete(id);
      callback(...parts);
    };
    const id = start(finish, ...rest);
    timers.add(id);
    return id;
  };
  window.clearTimeout = (id) => {
    timers.delete(id);
    stop(id);
  };
}

/** Waits until reveal.js has stopped taking the focus from an iframe, which it does on timers after a slide starts. */
const revealIsIdle = (page) => page.waitForFunction(() => timers.size === 0);

/** The figure is on slide 1 of 0 to 3. With no transition, the slides beside it stay in the viewport. */
async function visitDeck(page, sites, figure, suffix = "#/1", options = {}) {
  await sites.visit(
    `<link rel="stylesheet" href="reveal/reveal.css">
    <div class="reveal"><div class="slides">
      <section>Before</section><section>${figure}</section><section>After</section><section>End</section>
    </div></div>
    <script>(${trackTimers})()</script><script src="reveal/reveal.js"></script>
    <script src="reveal/plugin/notes.js"></script>
    <script>Reveal.initialize({ transition: "none", plugins: [RevealNotes], ...${JSON.stringify(options)} })</script>`,
    suffix,
  );
  await page.waitForFunction(() => Reveal.isReady());
}

async function openDeck(page, ...rest) {
  await visitDeck(page, ...rest);
  return viewOf(page);
}

const expectSlide = (page, index) => expect.poll(() => page.evaluate(() => Reveal.getIndices().h)).toBe(index);
const expectTime = (view, time) => expect.poll(() => view.evaluate(() => figure.time)).toBe(time);

/** Clicks a part of the figure. Playwright's own aim is off in a scaled frame from another site. */
async function click(view, selector) {
  const part = view.locator(selector);
  const [x, y, width] = await part.evaluate((part) => {
    part.scrollIntoView({ block: "nearest" });
    const box = part.getBoundingClientRect();
    return [box.x + box.width * 0.2, box.y + box.height / 2, innerWidth];
  });
  const box = view.parentFrame() ? await view.page().locator("iframe").boundingBox() : { x: 0, y: 0, width };
  const point = [box.x + (x * box.width) / width, box.y + (y * box.width) / width];
  await hover(view, point);
  await view.page().mouse.click(...point);
  await expect(part).toBeFocused();
}

for (const place of PLACES) {
  test.describe(place, () => {
    test("the clicker turns slides after any click or drag", async ({ page, sites }) => {
      // reveal.js takes the focus from an iframe in a slide's first second, which would pass this test for us.
      const options = { preventIframeAutoFocus: false };
      const view = await openDeck(page, sites, embed(sites, place, { autotrain: false }), "#/1", options);
      // A frame on another site hears of a turn a moment later, and only then gives up the focus.
      const expectLeftFor = async (slide) => {
        await expectSlide(page, slide);
        if (place === "cross-origin") await page.waitForFunction(() => document.activeElement.tagName !== "IFRAME");
      };
      const uses = [
        ["PageDown", 2, () => dragBlob(view, [-40, 20])],
        ["ArrowRight", 2, () => dragBlob(view, [20, 20])],
        ["PageUp", 0, () => click(view, "[data-do=tab][value=flow]")],
        ["ArrowLeft", 0, () => click(view, "[data-do=couplings]")],
        ["PageDown", 2, () => click(view, "[data-do=couplings]")],
        ["ArrowRight", 2, () => click(view, "[data-part=scrubber]")],
      ];
      for (const [key, slide, use] of uses) {
        await use();
        const before = await view.evaluate(() => figure.save());
        await page.keyboard.press(key);
        await expectLeftFor(slide);
        expect(await view.evaluate(() => figure.save())).toEqual(before);
        await page.keyboard.press(slide === 2 ? "PageUp" : "PageDown");
        await expectSlide(page, 1);
      }

      await dragBlob(view, [10, 0]);
      await page.keyboard.press("b");
      await page.waitForFunction(() => Reveal.isPaused());
      await page.keyboard.press(".");
      await page.waitForFunction(() => !Reveal.isPaused());

      // A shape chosen by keyboard needs the arrows, but not the page keys.
      await dragBlob(view, [10, 0]);
      const across = () => view.evaluate(() => figure.save().target.shapes[0].mean[0]);
      const start = await across();
      await page.keyboard.press("n");
      await page.keyboard.press("ArrowRight");
      await expect.poll(across).toBeCloseTo(start + 0.1, 2);
      await page.keyboard.press("PageDown");
      await expectLeftFor(2);
      // The figure that was left behind no longer has a claim on Space.
      await page.keyboard.press("Space");
      await expectSlide(page, 3);
    });

    test("a key that the deck gets does not scroll the figure's panel too", async ({ page, sites }) => {
      const figure = embed(sites, place, { autotrain: false });
      const view = await openDeck(page, sites, figure, "#/1", { preventIframeAutoFocus: false });
      const panel = view.locator("aside:has([data-do=couplings])");
      // The second press may still find the focus in the figure, on the slide that has been left.
      for (const keys of [
        ["PageDown", "PageUp"],
        ["PageUp", "PageDown"],
      ]) {
        await click(view, "[data-do=tab][value=flow]");
        await panel.evaluate((panel) => (panel.scrollTop = 20));
        for (const key of keys) await page.keyboard.press(key);
        await letFramesPass(page);
        await expectSlide(page, 1);
        await letFramesPass(view);
        expect(await panel.evaluate((panel) => panel.scrollTop)).toBe(20);
      }
    });

    test("with fragments, the clicker first steps through the layers", async ({ page, sites }) => {
      await page.emulateMedia({ reducedMotion: "reduce" });
      const settings = { fragments: "", controls: "minimal", autotrain: false, deck: "reveal" };
      const view = await openDeck(page, sites, embed(sites, place, settings), "#/0");
      const arrive = async (key) => {
        await page.keyboard.press(key);
        await expectSlide(page, 1);
        if (place !== "cross-origin") return;
        // The frame takes the focus, and takes it again after reveal.js has had it back.
        await revealIsIdle(page);
        await page.waitForFunction(() => document.activeElement.matches("iframe"));
        await view.waitForFunction(() => document.hasFocus());
      };
      await arrive("PageDown");
      await expectTime(view, 0);
      const duration = await view.evaluate(() => figure.duration);
      // A coupling, the swap and the other coupling.
      for (const time of [duration - 2, duration - 1, duration]) {
        if (time === duration) await dragBlob(view, [10, 10]);
        await page.keyboard.press(time % 2 ? "PageDown" : "ArrowRight");
        await expectTime(view, time);
        await expectSlide(page, 1);
      }
      await page.keyboard.press("PageDown");
      await expectSlide(page, 2);
      if (place === "cross-origin") await view.waitForFunction(() => !document.hasFocus());
      await arrive("PageUp");
      await page.keyboard.press("PageUp");
      await expectTime(view, duration - 1);
      await expectSlide(page, 1);
    });

    test("off its slide it neither trains nor draws, and it resumes on return", async ({ page, sites }) => {
      const settings = place === "cross-origin" ? { deck: "reveal" } : {};
      const view = await openDeck(page, sites, embed(sites, place, settings), "#/0");
      await letFramesPass(page);
      expect(await stats(view)).toMatchObject({ steps: 0, training: false, frames: 1 });

      await page.keyboard.press("PageDown");
      await fitted(view);
      // Slow motion and a loop keep both clocks running.
      await view.evaluate(() => {
        for (const name of ["slow", "reset", "loop", "toggle-play"])
          figure.shadowRoot.querySelector(`[data-do=${name}]`).click();
      });
      await view.waitForFunction(() => figure.stats().steps > 0);
      await page.keyboard.press("PageDown");
      await expect.poll(async () => (await stats(view)).training).toBe(false);
      const away = await atRest(page, () => stats(view));

      await page.keyboard.press("PageUp");
      await view.waitForFunction(
        (away) => figure.stats().steps > away.steps && figure.stats().frames > away.frames,
        away,
      );
    });

    test("a handle follows the pointer and the picture is sharp, under scale and zoom", async ({ page, sites }) => {
      const figure = embed(sites, place, { controls: "none", autotrain: false }, [600, 338]);
      await sites.visit(`<body style="margin: 0"><div id="slide" style="transform-origin: 0 0">${figure}</div>`);
      const view = await viewOf(page);
      await view.evaluate(() => figure.load({ ...figure.save(), view: { zoom: 1.001 } }));
      for (const [property, factor] of [
        ["scale", 0.5],
        ["scale", 2],
        ["zoom", 0.5],
        ["zoom", 1.3],
        ["zoom", 2],
      ]) {
        await page.evaluate((style) => Object.assign(slide.style, { scale: "", zoom: "" }, style), {
          [property]: factor,
        });
        const pixels = () => view.locator("[data-part=stage]").evaluate((canvas) => canvas.width);
        await expect.poll(pixels, `${property} ${factor}`).toBeGreaterThanOrEqual(600 * factor * 0.99);
        await letFramesPass(page);
        // The origin is in the middle of the figure, wherever the figure thinks that it is.
        const [x, y] = await onScreen(view, [0, 0]);
        expect(Math.hypot(x - 300 * factor, y - 169 * factor)).toBeLessThan(2);
        expect(await dragBlob(view, [-25 * factor, 10 * factor]), `${property} ${factor}`).toBeLessThan(2);
      }
    });

    test("printing shows the fitted picture of a slide that was never shown @slow", async ({ page, sites }) => {
      const figure = embed(sites, place, { controls: "none", fragments: "", deck: "reveal" });
      await visitDeck(page, sites, figure, "?print-pdf");
      // reveal.js moves each slide into a page, which discards the figure's first frame.
      await page.waitForSelector(".pdf-page");
      const view = await viewOf(page);
      const input = await page.pdf({ preferCSSPageSize: true, printBackground: true });
      const secondPage = ["-png", "-r", "30", "-f", "2", "-l", "2"];
      expectFitOfSmall(execFileSync(needs("PDFTOPPM", ["pdftoppm"]), secondPage, { input }));
      expect(await view.evaluate(() => figure.time)).toBe(0);
    });
  });
}

/** Opens the speaker view of a deck that stands at its first slide, and gives its window and its copy of the figure. */
async function openSpeakerView(page) {
  const [speaker] = await Promise.all([page.waitForEvent("popup"), page.keyboard.press("s")]);
  const deckIn = async (pane) => {
    const deck = await (await speaker.waitForSelector(`${pane} iframe`)).contentFrame();
    await deck.waitForFunction(() => window.Reveal?.isReady());
    return deck;
  };
  const [current, upcoming] = [await deckIn("#current-slide"), await deckIn("#upcoming-slide")];
  const preview = await viewOf(current);
  // The figure in the upcoming slide's preview must leave this press alone.
  await viewOf(upcoming);
  await expectSlide(upcoming, 1);
  await speaker.keyboard.press("PageDown");
  await expectSlide(page, 1);
  await expectSlide(upcoming, 2);
  return { speaker, preview };
}

/** Share's snippet for the small scene, from another site and with `fragments`. */
async function sharedSnippet(page, sites) {
  await page.goto(`${PAGE}?autotrain=false`);
  await adopt(page);
  await page.evaluate((scene) => figure.load(scene), SMALL);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.locator("[data-do=share-as][value=reveal]").click();
  await page.getByLabel("Hosted at").fill(`${sites.abroad}dist/`);
  await expect(page.locator("[data-part=share-text]")).toHaveValue(/localhost/);
  const snippet = await page.locator("[data-part=share-text]").inputValue();
  return snippet.replace(/<\/?section>/g, "").replace("&deck=reveal", "$&&fragments&autotrain=false");
}

/** Drags the blob in the speaker's copy, which lies in scaled frames. */
async function dragInSpeakerView(preview) {
  let at = await preview.evaluate(() => figure.toClient(figure.save().target.shapes[0].mean));
  for (let view = preview; view.parentFrame(); view = view.parentFrame()) {
    const width = await view.evaluate(() => innerWidth);
    const box = await (await view.frameElement()).evaluate((frame) => frame.getBoundingClientRect().toJSON());
    at = [box.x + (at[0] * box.width) / width, box.y + (at[1] * box.width) / width];
  }
  const { mouse } = preview.page();
  await hover(preview, at);
  await mouse.down();
  await mouse.move(at[0] - 40, at[1] + 20, { steps: 3 });
  await mouse.up();
}

for (const place of ["inline", "same-origin", "inline from disk", "Share's snippet"]) {
  test(`${place}: the audience sees the speaker's presses, drag and Play @slow`, async ({ page, sites }) => {
    const settings = { fragments: "", controls: "minimal", autotrain: false };
    const isShared = place === "Share's snippet";
    const figure = isShared ? await sharedSnippet(page, sites) : embed(sites, place.split(" ")[0], settings);
    await openDeck(page, sites, figure, "#/0");
    if (place.endsWith("disk")) await page.goto(pathToFileURL(join(sites.folder, "host.html")).href);
    await page.waitForFunction(() => Reveal.isReady());
    const audience = await viewOf(page);
    const { speaker, preview } = await openSpeakerView(page);

    const duration = await audience.evaluate(() => figure.duration);
    // From another site, the audience's copy gets keys only while its window has the focus.
    for (const [index, { keyboard }] of [speaker, isShared ? speaker : page, speaker].entries()) {
      await keyboard.press("PageDown");
      for (const view of [audience, preview]) await expectTime(view, duration - 2 + index);
      await expectSlide(page, 1);
    }

    const across = (view) => view.evaluate(() => figure.save().target.shapes[0].mean[0]);
    await dragInSpeakerView(preview);
    await expect.poll(() => across(preview)).toBeLessThan(1.2);
    await expect.poll(async () => (await across(audience)) - (await across(preview))).toBeCloseTo(0, 1);
    await audience.locator("[data-do=previous]").dispatchEvent("click");
    for (const view of [audience, preview]) await expectTime(view, duration - 1);
    await preview.locator("[data-part=play]").dispatchEvent("click");
    for (const view of [audience, preview]) await expectTime(view, duration);
    for (const view of [audience, preview]) await expect(view.locator("[data-text=notice]")).toBeHidden();

    await speaker.keyboard.press("PageDown");
    await expectSlide(page, 2);
    // The keys must also come back from a figure that has not the focus.
    await speaker.keyboard.press("PageUp");
    await expectSlide(page, 1);
    await speaker.locator("#speaker-controls").click();
    await speaker.keyboard.press("PageDown");
    await expectSlide(page, 2);
  });
}

test("the speaker's copy says so when the clicker passes it by", async ({ page, sites }) => {
  await openDeck(page, sites, embed(sites, "cross-origin", { fragments: "", autotrain: false, deck: "reveal" }), "#/0");
  const { preview } = await openSpeakerView(page);
  await expect(preview.getByText("the clicker passes this figure by")).toBeVisible();
});

test("the speaker's copy says so when it cannot reach the audience's", async ({ page, sites }) => {
  const sandboxed = (await sharedSnippet(page, sites)).replace("<iframe ", '<iframe sandbox="allow-scripts" ');
  await openDeck(page, sites, sandboxed, "#/0");
  const { preview } = await openSpeakerView(page);
  await expect(preview.getByText("is not shown to them")).toBeVisible();
});

const BUILT_UP = {
  version: 3,
  lecture: {
    title: "Builds",
    steps: [
      { title: "One", scene: SMALL, builds: [{ time: 0 }, { time: 1 }, { time: 3 }] },
      { title: "Two", scene: SMALL, builds: [{ time: 2 }, { time: 0 }] },
    ],
  },
};

test("in an exported deck the clicker plays a step's builds before it turns the slide, and retraces them", async ({
  page,
}) => {
  await page.goto(`${PAGE}?autotrain=false`);
  await adopt(page);
  await page.evaluate((lecture) => figure.load(lecture), BUILT_UP);
  const deck = await exported(page, "deck");
  copyFileSync(deck, `${deck}.html`);
  await page.goto(pathToFileURL(`${deck}.html`).href);
  await page.evaluate(() => Promise.all([...document.querySelectorAll("warp-weft")].map((figure) => figure.ready)));
  const place = () =>
    page.evaluate(() => `${Reveal.getIndices().h} at ${document.querySelector(".present warp-weft").time}`);
  const stops = ["0 at 0", "0 at 1", "0 at 3", "1 at 2", "1 at 0"];
  await expectStops(page, place, stops);
});

test("in an element the clicker plays a whole lecture before it turns the slide, and retraces it", async ({
  page,
  sites,
}) => {
  const element = `<warp-weft scene='${JSON.stringify(BUILT_UP)}' controls="minimal" autotrain="false"></warp-weft>`;
  await openDeck(page, sites, SCRIPT + element);
  const place = () => page.evaluate(() => `slide ${Reveal.getIndices().h}: ${figure.step} at ${figure.time}`);
  const stops = ["0 at 0", "0 at 1", "0 at 3", "1 at 2", "1 at 0"].map((stop) => `slide 1: ${stop}`);
  await expectStops(page, place, [...stops, "slide 2: 1 at 0"]);
});

/** Presses Page Down through these stops, and Page Up back through them. */
async function expectStops(page, place, stops) {
  await expect.poll(place).toBe(stops[0]);
  for (const [key, route] of [
    ["PageDown", stops],
    ["PageUp", stops.toReversed()],
  ]) {
    for (const stop of route.slice(1)) {
      await page.keyboard.press(key);
      await expect.poll(place).toBe(stop);
    }
  }
}

test.describe("by touch", () => {
  test.use({ hasTouch: true });

  test("a drag of any control leaves the slide, and a swipe elsewhere turns it", async ({ page, sites }) => {
    await openDeck(page, sites, embed(sites, "inline", { autotrain: false }, [960, 700]));
    const session = await page.context().newCDPSession(page);
    const swipe = async (selector) => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      const at = (moved) => [{ x: x + 0.8 * width - moved, y: y + height / 2 }];
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
      for (const moved of [50, 100]) {
        await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(moved) });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await letFramesPass(page);
    };
    for (const control of ["[data-part=scrubber]", "[data-do=couplings]", "[data-part=stage]"]) {
      await swipe(control);
      expect(await page.evaluate(() => Reveal.getIndices().h), control).toBe(1);
    }
    await swipe("header");
    await expectSlide(page, 2);
  });
});

test("a frame with fragments leaves the clicker alone while it is hidden or scrolled away", async ({ page, sites }) => {
  const listener = "<script>keys = 0; onkeydown = (event) => event.preventDefault(keys++)</script>";
  const frame = embed(sites, "same-origin", { fragments: "", autotrain: false });
  await sites.visit(`${listener}<div id="slide">${frame}</div>`);
  const view = await viewOf(page);
  for (const [style, keys] of [
    ["content-visibility: hidden; height: 560px", 1],
    ["visibility: hidden", 2],
    ["margin-top: 200vh", 3],
    ["", 3],
  ]) {
    await page.evaluate((style) => (slide.style = style), style);
    await page.keyboard.press("PageDown");
    expect(await page.evaluate(() => keys), style).toBe(keys);
  }
  await view.waitForFunction(() => figure.time > 0);
});

test("a frame from another site that was told nothing of the deck stops when its slide is left", async ({
  page,
  sites,
}) => {
  const view = await openDeck(page, sites, embed(sites, "cross-origin", {}));
  await fitted(view);
  await view.evaluate(() =>
    ["loop", "toggle-play"].map((name) => figure.shadowRoot.querySelector(`[data-do=${name}]`).click()),
  );
  await page.keyboard.press("PageDown");
  await expectSlide(page, 2);
  const { frames } = await atRest(page, () => stats(view));
  await page.keyboard.press("PageUp");
  await view.waitForFunction((frames) => figure.stats().frames > frames, frames);
});

test("a slide that is left gives up its dialog and the full screen", async ({ page, sites }) => {
  await openDeck(page, sites, embed(sites, "inline", { autotrain: false }));
  await page.locator("[data-act=fullscreen]").click();
  await page.waitForFunction(() => document.fullscreenElement);
  await page.keyboard.press("PageDown");
  await expectSlide(page, 2);
  await page.waitForFunction(() => !document.fullscreenElement);
  await page.keyboard.press("PageUp");
  await page.locator("[data-open=help]").click();
  await expect(page.locator("dialog[open]")).toHaveCount(1);
  await page.evaluate(() => Reveal.next());
  await expect(page.locator("dialog[open]")).toHaveCount(0);
});

test("tools and hints are not printed", async ({ page }) => {
  await page.goto(`${PAGE}?autotrain=false`);
  await expect(page.locator(".hint")).toBeVisible();
  await page.emulateMedia({ media: "print" });
  for (const part of [".hint", ".tools"]) await expect(page.locator(part)).toBeHidden();
});

test("any other deck on another site gets the focus back after a drag", async ({ page, sites }) => {
  const listener = "<script>keys = []; onkeydown = (event) => keys.push(event.key)</script>";
  await sites.visit(listener + embed(sites, "cross-origin", { controls: "minimal", autotrain: false }));
  await dragBlob(await viewOf(page), [20, 20]);
  await page.waitForFunction(() => document.activeElement === document.body);
  await page.keyboard.press("PageDown");
  expect(await page.evaluate(() => keys)).toEqual(["PageDown"]);
});

const CONFINED = {
  // Only the shipping build is small enough.
  "as a data URL @slow": () => `src="data:text/html,${encodeURIComponent(SMALL_PAGE)}"`,
  "in a sandbox": () => 'src="small.html" sandbox="allow-scripts"',
};
for (const [name, source] of Object.entries(CONFINED)) {
  test(`it trains offline and passes the clicker on ${name}`, async ({ page, sites, context }) => {
    sites.write("small.html", SMALL_PAGE);
    const frame = `<iframe ${source()} name="controls=minimal&deck=reveal" width="900" height="500"></iframe>`;
    const view = await openDeck(page, sites, frame, "#/0");
    await context.setOffline(true);
    await expect(view.locator("header")).toBeHidden();
    await page.keyboard.press("PageDown");
    await fitted(view);
    expect((await stats(view)).kl).toBeLessThan(0.05);
    await dragBlob(view, [20, 20]);
    await page.keyboard.press("PageDown");
    await expectSlide(page, 2);
  });
}

test("where workers are forbidden it trains in slices, to the same weights", async ({ page, sites }) => {
  const weights = [];
  for (const workers of ["blob:", "'none'"]) {
    const policy = `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src ${workers}`;
    await sites.visit(`<meta http-equiv="Content-Security-Policy" content="${policy}">${SCRIPT}${small()}`);
    await adopt(page);
    await expect
      .poll(() => stats(page))
      .toMatchObject({ steps: expect.any(Number), training: false, kl: expect.closeTo(0, 1) });
    expect(page.workers()).toHaveLength(workers === "blob:" ? 1 : 0);
    weights.push(await page.evaluate(() => figure.save().weights));
  }
  expect(weights[1]).toEqual(weights[0]);
  // This would never end if the page could not draw and answer in between.
  const { steps } = await page.evaluate(async () => {
    const [before, training] = [figure.stats(), figure.train({ steps: 1e9 })];
    while (figure.stats().steps === before.steps || figure.stats().frames < before.frames + 3) {
      await new Promise(requestAnimationFrame);
    }
    await figure.load("moons");
    return training;
  });
  expect(steps).toBeGreaterThan(0);
});

test("the Share dialog's reveal.js snippet works as pasted", async ({ page, sites }) => {
  await page.goto(`${PAGE}?autotrain=false#eight`);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await page.locator("[data-do=share-as][value=reveal]").click();
  await page.getByLabel("Hosted at").fill(`${sites.abroad}dist/`);
  const snippet = await page.locator("[data-part=share-text]").inputValue();
  const view = await openDeck(page, sites, snippet.replace(/<\/?section>/g, ""));
  expect(await view.evaluate(() => figure.save().target.shapes.length)).toBe(8);
  await view.waitForFunction(() => figure.time < figure.duration);
});

test("the examples work from disk, with no network", async ({ page, context }) => {
  await context.setOffline(true);
  await page.goto(`${pathToFileURL(`${root}examples/reveal.html`)}#/1`);
  await adopt(page);
  await fitted(page);
  await page.getByRole("button", { name: "Play the layers" }).first().click();
  await page.waitForFunction(() => figure.time < figure.duration);
  await expect(async () => {
    await page.keyboard.press("PageDown");
    await expect(page.locator(".present").getByRole("heading", { name: /too weak/ })).toBeVisible({ timeout: 1000 });
  }).toPass();

  await page.goto(pathToFileURL(`${root}examples/page.html`).href);
  await expect(page.locator("#density")).toHaveText(/\d/);
});
