// The files in folders and zips, as a course platform's "download all" gives them.
import type { ZipEntry } from "unzipit";
import { checkSceneSize, crc32 } from "../../build/warpweft.js";
import { encoders } from "../figure/bundle";

/** A file that is read only when its turn comes. */
interface Found {
  path: string;
  text(): Promise<string>;
}

/** What operating systems add to a folder or a zip. */
const CLUTTER = /(^|\/)(\.[^./]|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;
/** A student may zip their own file, which the platform then zips again. */
const ZIP_DEPTH = 2;

const paths = new WeakMap<Blob, string>();

const pathOf = (file: Blob): string =>
  paths.get(file) ?? ((file as File).webkitRelativePath || (file as File).name || "");

export const isZip = (file: Blob): boolean => /\.zip$/i.test(pathOf(file));

/** unzipit compares no checksums, and a hand-in with one changed digit would still be marked. */
async function contentOf(entry: ZipEntry): Promise<Blob> {
  const bytes = new Uint8Array(await entry.arrayBuffer());
  if (crc32(bytes) !== Reflect.get(entry, "_rawEntry").crc32) throw new Error("This file of the zip is damaged.");
  return new Blob([bytes]);
}

async function* expanded(path: string, size: number, read: () => Promise<Blob>, depth: number): AsyncGenerator<Found> {
  const checked = async (): Promise<Blob> => {
    checkSceneSize(size);
    return read();
  };
  if (CLUTTER.test(path)) return;
  if (!/\.zip$/i.test(path) || depth === ZIP_DEPTH) return yield { path, text: async () => (await checked()).text() };
  // The outer zip is on the disk, and is read an entry at a time, so it may be of any size.
  const zip = await (depth === 0 ? read() : checked()).then(encoders().unzipRaw).catch(() => undefined);
  if (!zip) return yield { path, text: () => Promise.reject(new Error("This zip is damaged, or too large.")) };
  for (const entry of zip.entries.filter(({ isDirectory }) => !isDirectory)) {
    yield* expanded(depth === 0 ? entry.name : `${path}/${entry.name}`, entry.size, () => contentOf(entry), depth + 1);
  }
}

/** Each of these files, and in place of a zip each file in it. */
export async function* filesIn(files: Blob[]): AsyncGenerator<Found> {
  for (const file of files) yield* expanded(pathOf(file), file.size, async () => file, 0);
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    paths.set(file, entry.fullPath.slice(1));
    return [file];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A reader gives about a hundred entries at a time, and then none.
  for (let count = -1; count < entries.length; ) {
    count = entries.length;
    entries.push(...(await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  entries.sort((a, b) => a.name.localeCompare(b.name));
  return (await Promise.all(entries.map(filesUnder))).flat();
}

/** The files of a drop, with those in its folders. It must be called during the event. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.some(({ isDirectory }) => isDirectory)
    ? (await Promise.all(entries.map(filesUnder))).flat()
    : [...files];
}
