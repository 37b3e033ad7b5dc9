// Handing a file or a text over to the user.
import { windowOf } from "../hosts/page";

let lastUrl = "";

/** A sandbox drops a download without a word, so any frame is treated as if it might. */
export const mayDropDownloads = (): boolean => parent !== window;

/** Starts a download. Gives the file's address, which lasts until the next one. */
export function download(file: Blob, name: string): string {
  URL.revokeObjectURL(lastUrl);
  lastUrl = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href: lastUrl, download: name }).click();
  return lastUrl;
}

/** Copies a field's text, and says how that went. */
export async function copyText(field: HTMLTextAreaElement): Promise<string> {
  field.select();
  try {
    await windowOf(field).navigator.clipboard.writeText(field.value);
    return "Copied.";
  } catch {
    return "This page may not use the clipboard. The text is selected: copy it with Ctrl+C or ⌘C.";
  }
}
