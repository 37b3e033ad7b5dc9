// A lecture as a reveal.js deck, and as a handout to save or to print.
import type { HandoutStep, LectureCopy } from "../build/warpweft.js";
import type { ExportOptions } from "./api";
import type { Live } from "./live";
import { yieldToBrowser } from "./slices";
import { unpacked } from "./wasm";

export const LECTURE_KINDS = ["deck", "handout"];

const HANDOUT_STYLE = `${WORDS_STYLE}
.handout { max-width: 50em; margin: auto; color: #000; background: #fff; font: 11pt / 1.35 system-ui, sans-serif; }
.handout section { margin-bottom: 1.5em; break-inside: avoid; }
.handout :is(img, canvas) { display: block; width: 78%; margin: 0.6em auto 0; }`;

const DECK_STYLE = ".reveal { font: 40px system-ui, sans-serif; } .reveal .slides section { padding: 0; }";

/** In the bundle's own text, the end tag of a script would end the script. */
const script = (code: string): string => `<script>${code}</${"script"}>`;

function page(title: string, head: string, body: string): Blob {
  const start =
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">';
  return new Blob([`${start}<title>${title}</title>${head}<body>${body}</body></html>`], { type: "text/html" });
}

async function deck(lecture: LectureCopy): Promise<Blob> {
  const head = `${await unpacked(REVEAL_GZIP_BASE64).text()}<style>${DECK_STYLE}</style>${script(`(${warpweftBundle})();`)}`;
  const start = script("Reveal.initialize({ width: 1280, height: 720, margin: 0.02, hash: true, center: false });");
  return page(lecture.title(), head, `<div class="reveal"><div class="slides">${lecture.slides()}</div></div>${start}`);
}

/** Draws a step as one of so many that share a printer's wait, and frees it. */
function section(step: HandoutStep, figures: number): HTMLElement {
  step.finish(figures);
  const [part, canvas, picture] = [document.createElement("section"), document.createElement("canvas"), step.picture()];
  part.innerHTML = `<div class="words">${step.words()}</div>`;
  picture.paint(canvas, 1280, false);
  part.append(canvas);
  picture.free();
  step.free();
  return part;
}

async function handout(lecture: LectureCopy, { signal, onProgress }: ExportOptions): Promise<Blob> {
  let body = `<h1>${lecture.title()}</h1>`;
  for (let place = 0; place < lecture.steps(); place++) {
    const step = lecture.handoutStep(place);
    do await yieldToBrowser();
    while (!signal?.aborted && step.train(20));
    if (signal?.aborted) step.free();
    signal?.throwIfAborted();
    const part = section(step, 1);
    const canvas = part.lastChild as HTMLCanvasElement;
    canvas.replaceWith(Object.assign(new Image(), { src: canvas.toDataURL(), alt: "The step’s picture" }));
    body += part.outerHTML;
    onProgress?.((place + 1) / lecture.steps());
  }
  return page(lecture.title(), `<style>${HANDOUT_STYLE}</style>`, `<main class="handout">${body}</main>`);
}

export async function exportLecture(live: Live, kind: string, options: ExportOptions): Promise<Blob> {
  const lecture = live.figure.lecture();
  if (!lecture) throw new Error(`A ${kind} needs a lecture. Add this scene as a step to start one.`);
  return (kind === "deck" ? deck(lecture) : handout(lecture, options)).finally(() => lecture.free());
}

/** Has the app's own page print the user's lecture as a handout, in place of the one step on show. */
export function printAsHandout(live: Live): void {
  const [main, sheet] = [Object.assign(document.createElement("main"), { className: "handout" }), new CSSStyleSheet()];
  addEventListener("beforeprint", () => {
    const lecture = live.figure.hasOwnLecture() ? live.figure.lecture() : undefined;
    if (!lecture) return;
    sheet.replaceSync(`${HANDOUT_STYLE} body > warp-weft { display: none; }`);
    document.adoptedStyleSheets = [sheet];
    main.innerHTML = `<h1>${lecture.title()}</h1>`;
    const count = lecture.steps();
    for (let place = 0; place < count; place++) main.append(section(lecture.handoutStep(place), count));
    lecture.free();
    document.body.append(main);
  });
  addEventListener("afterprint", () => {
    main.remove();
    document.adoptedStyleSheets = [];
  });
}
