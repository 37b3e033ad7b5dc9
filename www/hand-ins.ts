// A student's Hand in dialog, and the files and links that a lecturer marks.
import { checkSceneSize, linksIn } from "../build/warpweft.js";
import { copyText, download } from "./handover";
import type { Live } from "./live";
import { ownAddress } from "./page";
import { yieldToBrowser } from "./slices";

/** Milliseconds of marking between two chances for the page to draw. */
const SLICE = 40;

/** Adds a row for each file, or for each link in it. One that cannot be read gets a row too. */
export async function mark(live: Live, files: Blob[]): Promise<void> {
  let paused = performance.now();
  for (const file of files) {
    const name = (file as File).name ?? "";
    let [text, failure]: [string | undefined, string] = [undefined, ""];
    try {
      checkSceneSize(file.size);
      text = await file.text();
    } catch (error) {
      failure = (error as Error).message;
    }
    const links = text === undefined || text.trimStart().startsWith("{") ? [] : linksIn(text);
    const items = links.length > 0 ? links.map((link, index) => [`${name} link ${index + 1}`, link]) : [[name, text]];
    for (const [source, item] of items) {
      live.act((figure) => figure.mark(source?.trim() || "Pasted text", item, failure));
      if (performance.now() < paused + SLICE) continue;
      await yieldToBrowser();
      paused = performance.now();
    }
  }
}

/** Gives the function that brings the Hand in dialog up to date. */
export function listenToHandIns(live: Live, isPage: boolean): () => void {
  const name = live.part<HTMLInputElement>("student");
  const link = live.part<HTMLTextAreaElement>("hand-in-link");
  const status = live.part("hand-in-status");
  const work = (asLink: boolean): string => {
    const lecture = name.value.trim() ? live.figure.lecture() : undefined;
    const text = lecture?.handIn(name.value, asLink) ?? "";
    lecture?.free();
    status.textContent = text ? "" : "Type your name first.";
    return text;
  };
  const refresh = (): void => {
    link.value = name.value.trim() && ownAddress(isPage) + work(true);
    status.textContent = live.figure.isTraining()
      ? "Training has not finished. Wait for it, to hand in its result."
      : "";
  };
  for (const type of ["input", "focus"]) name.addEventListener(type, refresh);
  live.root.querySelector("[data-open=hand-in]")?.addEventListener("click", () => {
    refresh();
    requestAnimationFrame(() => name.focus());
  });
  live.part("hand-in-copy").addEventListener("click", async () => {
    refresh();
    if (work(true)) status.textContent = await copyText(link);
  });
  live.part("hand-in-file").addEventListener("click", () => {
    const [json, fileName] = [work(false), `hand-in ${name.value.trim()}.json`];
    if (!json) return;
    download(new Blob([json], { type: "application/json" }), fileName);
    status.textContent = parent === window ? `Saved ${fileName}.` : "If no file arrived, copy the link instead.";
  });

  live.part("pasted-links").addEventListener("paste", (event) => {
    event.preventDefault();
    mark(live, [new Blob([event.clipboardData?.getData("text/plain") ?? ""])]).catch((error) => live.notify(error));
  });
  live.part("save-marks").addEventListener("click", () => {
    download(new Blob([live.figure.marksAsCsv()], { type: "text/csv" }), "marks.csv");
  });
  return () => live.part<HTMLDialogElement>("hand-in").open && refresh();
}
