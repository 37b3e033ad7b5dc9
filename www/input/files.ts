// Files that a user drops, pastes or picks. The browser decodes them; what they mean is decided in Rust.
import {
  checkSceneSize,
  type Figure,
  isMarkdownLecture,
  isScene,
  joinSlides,
  linksIn,
  markdownToJson,
  TableReader,
} from "../../build/warpweft.js";
import type { TableCounts } from "../api";
import { checkCanvasIsReadable } from "../export/pixels";
import type { Live } from "../figure/live";
import { yieldToBrowser } from "../figure/slices";
import { ARTICLE_DATA } from "../hosts/page";
import { mark } from "../panels/hand-ins";
import { isBackup, restoreBackup } from "../panels/yours";
import { isZip } from "./folders";

const MAX_BYTES = 100e6;
const MAX_LIST_BYTES = 16e6;
const MAX_PIXELS = 50e6;
/** Ink has far fewer cells than a picture of this size has pixels. */
const LONGER_SIDE = 512;
/** So much text is read between two chances for the page to draw. */
const SLICE = 1 << 18;
/** So many bytes are enough to tell a scene or a link from a table. */
const OPENING = 4096;

/** So many are enough to tell a lecture's notes from a table. */
const NOTES_OPENING = 1 << 16;

const PICTURE_TYPES: Record<string, string> = {
  png: "png",
  jpg: "jpeg",
  jpeg: "jpeg",
  webp: "webp",
  gif: "gif",
  svg: "svg+xml",
};

const extension = (file: Blob): string => /\.(\w+)$/.exec((file as File).name ?? "")?.[1]?.toLowerCase() ?? "";

async function isNotes(file: Blob): Promise<boolean> {
  const isNamed = /^(md|markdown|qmd|rmd)$/.test(extension(file)) || file.type === "text/markdown";
  if (file.size === 0 || !(isNamed || ["", "txt"].includes(extension(file)))) return false;
  return isMarkdownLecture(await file.slice(0, NOTES_OPENING).text(), isNamed);
}

/** Numbers the files and scenes in the order in which they were offered. */
let lastOffered = 0;
/** The number of the latest that each figure has accepted. */
const accepted = new WeakMap<Live, number>();

/** Makes the files that are being read give way, because a scene has been loaded since. */
export function supersedeImports(live: Live): void {
  accepted.set(live, ++lastOffered);
}

/** A file's place in line. It gives way to a later one only once that has been accepted. */
class ImportTicket {
  private readonly number = ++lastOffered;

  constructor(private readonly live: Live) {}

  check(): void {
    if ((accepted.get(this.live) ?? 0) > this.number) throw new Error("A later file or scene took this one’s place.");
  }

  take<T>(action: (figure: Figure) => T): T {
    this.check();
    const result = this.live.act(action);
    accepted.set(this.live, this.number);
    return result;
  }
}

/** Several files or links at once are a class's hand-ins, if the lecture on show has exercises. */
export async function openFiles(live: Live, files: Blob[]): Promise<unknown> {
  const [first] = files;
  if (!first) return;
  if (await isBackup(first)) return restoreBackup(live, first);
  if (live.figure.isMarking() || isZip(first)) return mark(live, files);
  if (!live.figure.canMark() || (files.length === 1 && (await isNotes(first)))) return openFile(live, first);
  const isList =
    first.size < MAX_LIST_BYTES && !extension(first).startsWith("htm") && linksIn(await first.text()).length > 1;
  return files.length > 1 || isList ? mark(live, files) : openFile(live, first);
}

/** A scene or a lecture replaces everything; anything else becomes the target. */
async function openFile(live: Live, file: Blob): Promise<unknown> {
  const isPage = /^html?$/.test(extension(file)) || file.type === "text/html";
  if (extension(file) === "json" || file.type === "application/json") checkSceneSize(file.size);
  const isData = !isPage && file.size > 0 && !isScene(await file.slice(0, OPENING).text());
  if (isData || (await isNotes(file))) return importData(live, file, true);
  checkSceneSize(file.size);
  const ticket = new ImportTicket(live);
  const text = await file.text();
  if (!text.trim()) throw new Error("This file is empty.");
  ticket.take((figure) => figure.open(isPage ? sceneIn(text) : text));
}

/** A parsed document is inert: it runs no script and fetches nothing. */
function sceneIn(page: string): string {
  const parsed = new DOMParser().parseFromString(page, "text/html");
  const scenes = [...parsed.querySelectorAll("warp-weft[scene]")].map((figure) => figure.getAttribute("scene") ?? "");
  const scene = parsed.querySelector(ARTICLE_DATA)?.textContent ?? joinSlides(scenes) ?? scenes[0];
  if (!scene)
    throw new Error("This web page holds no Warpweft scene. To use a table in it, copy its cells and paste them here.");
  return scene;
}

export async function importData(live: Live, file: Blob, byPerson: boolean): Promise<TableCounts | undefined> {
  if (!(file instanceof Blob)) throw new Error("importData takes a File or a Blob.");
  checkSize(file);
  const ticket = new ImportTicket(live);
  if (!isPicture(file)) {
    return (await isNotes(file)) ? importNotes(file, byPerson, ticket) : importTable(live, file, byPerson, ticket);
  }
  const { data, width } = await pixelsOf(file);
  ticket.take((figure) => figure.importPicture(new Uint8Array(data.buffer), width, byPerson));
}

/** Prints a picture on the base, for the layers to carry. */
export async function printOnBase(live: Live, file: Blob): Promise<void> {
  checkSize(file);
  const ticket = new ImportTicket(live);
  const { data, width } = await pixelsOf(file);
  ticket.take((figure) => figure.printPicture(new Uint8Array(data.buffer), width));
}

function checkSize(file: Blob): void {
  if (file.size > MAX_BYTES) throw new Error("This file is larger than the limit of 100 MB.");
}

/** A file's type, by its name if that is a picture's. */
function pictureType(file: Blob): string {
  const named = PICTURE_TYPES[extension(file)];
  return named ? `image/${named}` : file.type;
}

export const isPicture = (file: Blob): boolean => pictureType(file).startsWith("image/");

async function importNotes(file: Blob, byPerson: boolean, ticket: ImportTicket): Promise<undefined> {
  checkSceneSize(file.size);
  const markdown = await file.text();
  ticket.take((figure) => figure[byPerson ? "open" : "load"](markdownToJson(markdown)));
}

/** A table that is in doubt waits in its view. A program is told why, since it cannot look there. */
async function importTable(live: Live, file: Blob, byPerson: boolean, ticket: ImportTicket): Promise<TableCounts> {
  const [counter, reader] = [TableReader.counting(), new TableReader()];
  const progress = live.part<HTMLProgressElement>("reading");
  const pass = async (to: TableReader, slice: number): Promise<void> => {
    const decoder = new TextDecoder();
    for (let start = 0; start < file.size; start += slice) {
      const bytes = await file.slice(start, start + slice).arrayBuffer();
      ticket.check();
      to.feed(decoder.decode(bytes, { stream: start + slice < file.size }));
      [progress.value, progress.hidden] = [to === reader ? start / file.size : 0, start === 0];
    }
  };
  try {
    await pass(counter, 4 * SLICE);
    await pass(reader, SLICE);
    await yieldToBrowser();
    const { counts, problem } = JSON.parse(ticket.take((figure) => figure.importTable(reader, byPerson)));
    if (byPerson) focusTableView(live);
    else if (problem) throw new Error(problem);
    return counts;
  } finally {
    progress.hidden = true;
    counter.free();
    reader.free();
  }
}

export function focusTableView(live: Live): void {
  live.paint();
  live.part("table-view").focus({ preventScroll: true });
}

export async function imageOf(picture: Blob): Promise<HTMLImageElement> {
  checkSize(picture);
  const file = new Blob([picture], { type: pictureType(picture) });
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  // A loaded image knows its size, and is not decoded until it is drawn.
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error("This picture cannot be read. Use a PNG, JPEG, WebP or SVG file."));
  }).finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = sizeOf(image);
  if (width * height > MAX_PIXELS && file.type !== "image/svg+xml") {
    throw new Error(`This picture has ${Math.ceil((width * height) / 1e6)} megapixels. The limit is 50 megapixels.`);
  }
  return image;
}

const sizeOf = (image: HTMLImageElement): [number, number] => [
  image.naturalWidth || LONGER_SIDE,
  image.naturalHeight || LONGER_SIDE,
];

async function pixelsOf(picture: Blob): Promise<ImageData> {
  return pixelsOn(drawnAt(await imageOf(picture), LONGER_SIDE));
}

export function drawnAt(image: HTMLImageElement, longerSide: number): HTMLCanvasElement {
  const [width, height] = sizeOf(image);
  const scale = longerSide / Math.max(width, height);
  return paint(width * scale, height * scale, (context, { width, height }) => {
    context.imageSmoothingQuality = "high";
    context.drawImage(image, 0, 0, width, height);
  });
}

export function importText(live: Live, text: string, keepsTarget: boolean): void {
  const size = Math.min(200, 700 / text.length);
  const canvas = paint(size * (1.2 * text.length + 1), 2 * size, (context) => {
    context.font = `600 ${size}px ${getComputedStyle(live.part("app")).fontFamily}`;
    context.letterSpacing = `${0.06 * size}px`;
    context.fillText(text, size / 2, 1.35 * size);
  });
  const { data, width } = pixelsOn(canvas);
  live.act((figure) => figure.importText(text, new Uint8Array(data.buffer), width, keepsTarget));
}

function paint(
  width: number,
  height: number,
  draw: (context: CanvasRenderingContext2D, canvas: HTMLCanvasElement) => void,
): HTMLCanvasElement {
  checkCanvasIsReadable();
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(width),
    height: Math.ceil(height),
  });
  const context = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  draw(context, canvas);
  return canvas;
}

function pixelsOn(canvas: HTMLCanvasElement): ImageData {
  return (canvas.getContext("2d") as CanvasRenderingContext2D).getImageData(0, 0, canvas.width, canvas.height);
}
