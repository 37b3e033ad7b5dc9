// The ways in which a file reaches the figure: picked, dropped or pasted.

import type { Live } from "../figure/live";
import { isTyping } from "./controls";
import { openFiles, printOnBase } from "./files";
import { droppedFiles } from "./folders";

/** Closes any dialog first, so that what the files do can be seen. */
function open(live: Live, files: Blob[]): void {
  live.openDialog?.close();
  openFiles(live, files).catch((error) => live.notify(error));
}

export function listenToPicking(host: HTMLElement, live: Live): void {
  const picker = live.part<HTMLInputElement>("picker");
  const picturePicker = live.part<HTMLInputElement>("picture-picker");
  live.root.addEventListener("click", ({ target }) => {
    const act = (target as Element).closest("button")?.dataset.act;
    if (act === "open") picker.click();
    if (act === "print-on-base") picturePicker.click();
  });
  picker.addEventListener("change", () => {
    open(live, [...(picker.files ?? [])]);
    picker.value = "";
  });
  picturePicker.addEventListener("change", () => {
    const [file] = picturePicker.files ?? [];
    if (file) printOnBase(live, file).catch((error) => live.notify(error));
    picturePicker.value = "";
  });
  host.addEventListener("dragover", (event) => event.preventDefault());
  host.addEventListener("drop", (event) => {
    const [text, files] = [event.dataTransfer?.getData("text/plain"), [...(event.dataTransfer?.files ?? [])]];
    // Text that is dropped on a field goes into the field.
    if (files.length === 0 && (event.composedPath()[0] as Element).matches("textarea, [type=text]")) return;
    event.preventDefault();
    if (files.length === 0 && text) open(live, [new Blob([text])]);
    else if (event.dataTransfer)
      droppedFiles(event.dataTransfer).then(
        (found) => open(live, found),
        (error) => live.notify(error),
      );
  });
}

export function listenToPasting(owner: GlobalEventHandlers, live: Live): void {
  owner.addEventListener("paste", (event) => {
    const [text, file] = [event.clipboardData?.getData("text/plain") ?? "", event.clipboardData?.files[0]];
    // The focus stays in the word's field after Enter, but a table or a picture is no word.
    const isNoWord = event.composedPath()[0] === live.part("word") && (file || text.trim().includes("\n"));
    if (isTyping(event) && !isNoWord) return;
    // A spreadsheet offers its cells both as text and as a picture of them.
    const pasted = file && !/\d[\s\S]*\n/.test(text) ? file : new Blob([text]);
    event.preventDefault();
    if (pasted.size > 0) open(live, [pasted]);
  });
}
