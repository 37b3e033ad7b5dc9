// Turns a moment of the scene into a file. Clips are drawn frame by frame, never recorded.

import type { Export } from "../../build/warpweft.js";
import type { ExportOptions } from "../api";
import { encoders, slideScript, wholeScript } from "../figure/bundle";
import type { Live } from "../figure/live";
import { yieldToBrowser } from "../figure/slices";
import { unpacked } from "../figure/wasm";
import { exportLecture, LECTURE_KINDS } from "./lecture-export";
import { checkCanvasIsReadable } from "./pixels";

const KINDS = ["png", "svg", "pdf", "gif", "mp4", "csv", "html", "json", "md", "py"];
const MAX_SAMPLES = 1_000_000;
/** Samples are made a few at a time, since some flows are slow, and the browser has a turn after so many ms. */
const SAMPLES_A_SLICE = 16;
const SLICE_MS = 20;
/** A PNG begins with its signature and its header, which have this many bytes. */
const PNG_HEADER = 33;

async function samplesOf(scene: Export, { samples = 2000, onProgress, signal }: ExportOptions): Promise<Blob> {
  if (!Number.isInteger(samples) || samples < 1 || samples > MAX_SAMPLES) {
    throw new Error(`samples must be a whole number from 1 to a million, not ${samples}.`);
  }
  const slices: string[] = [];
  for (let done = 0; done < samples; ) {
    await yieldToBrowser();
    signal?.throwIfAborted();
    const began = performance.now();
    do {
      const end = Math.min(done + SAMPLES_A_SLICE, samples);
      slices.push(scene.samples(done, end));
      done = end;
    } while (done < samples && performance.now() - began < SLICE_MS);
    onProgress?.(done / samples);
  }
  return new Blob(slices, { type: "text/csv" });
}

export async function exportFrom(live: Live, kind: string, options: ExportOptions = {}): Promise<Blob> {
  // A figure outside the page is not told when its colours change.
  if (!live.root.isConnected) live.restyle();
  if (LECTURE_KINDS.includes(kind)) return exportLecture(live, kind, options);
  if (!KINDS.includes(kind)) {
    throw new Error(`There is no export “${kind}”. Choose one of ${[...KINDS, ...LECTURE_KINDS].join(", ")}.`);
  }
  options.signal?.throwIfAborted();
  const { figure } = live;
  const { work = false, notes = false } = options;
  switch (kind) {
    case "py":
      return new Blob([figure.python()], { type: "text/x-python" });
    case "md":
      return new Blob([figure.markdown()], { type: "text/markdown" });
    case "json":
      return new Blob([figure.json(work, notes)], { type: "application/json" });
    case "html": {
      const script = figure.step() === undefined ? slideScript() : wholeScript();
      const page = figure.page(PAGE_TEMPLATE, work, notes).replace('<script id="bundle">', (tag) => tag + script);
      return new Blob([page], { type: "text/html" });
    }
    default: {
      const scene = live.act((figure) => figure.export());
      return (kind === "csv" ? samplesOf(scene, options) : draw(scene, kind, options)).finally(() => scene.free());
    }
  }
}

async function draw(scene: Export, kind: string, options: ExportOptions): Promise<Blob> {
  const { onProgress, signal } = options;
  checkCanvasIsReadable();
  scene.choose(kind, JSON.stringify(options));
  const canvas = document.createElement("canvas");
  // Every picture is read back, which is slow from a GPU.
  canvas.getContext("2d", { willReadFrequently: true });

  async function* frames(): AsyncGenerator<HTMLCanvasElement> {
    const count = scene.frames();
    for (let index = 0; index < count; index++) {
      await yieldToBrowser();
      signal?.throwIfAborted();
      scene.paintFrame(canvas, index);
      yield canvas;
      onProgress?.((index + 1) / count);
    }
  }

  switch (kind) {
    case "svg":
      return new Blob([scene.svg()], { type: "image/svg+xml" });
    case "pdf":
      return encoders().encodePdf(scene.pdfPage(), unpacked);
    case "gif":
      for await (const frame of frames()) scene.addToGif(frame);
      return new Blob([scene.finishGif() as Uint8Array<ArrayBuffer>], { type: "image/gif" });
    case "mp4":
      return encoders().encodeMp4(frames(), scene.rate());
    default: {
      const resolution = scene.paint(canvas) as Uint8Array<ArrayBuffer>;
      const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
      if (!png) throw new Error("The browser could not make this PNG.");
      return new Blob([png.slice(0, PNG_HEADER), resolution, png.slice(PNG_HEADER)], { type: png.type });
    }
  }
}
