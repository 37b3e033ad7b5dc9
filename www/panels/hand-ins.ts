// A student's Hand in dialog, and the files and links that a lecturer marks.
import { checkSceneSize, linksIn } from "../../build/warpweft.js";
import { copyText, download, mayDropDownloads } from "../export/handover";
import type { Live } from "../figure/live";
import { inSlices, yieldIfDue, yieldToBrowser } from "../figure/slices";
import { ownAddress } from "../hosts/page";
import { filesIn } from "../input/folders";
import { store } from "../storage/store";

/** Milliseconds between two looks at whether the exercises have finished training. */
const WAIT = 200;

/** Adds a row for each file, or for each link in it. One that cannot be read gets a row too. */
export async function mark(live: Live, files: Blob[]): Promise<void> {
  const add = (source: string, text?: string, failure = ""): void =>
    live.act((figure) => figure.mark(source.trim() || "Pasted text", text, failure));
  for await (const { path, text: read } of filesIn(files)) {
    const text = await read().catch((error: Error) => add(path, undefined, error.message));
    if (text === undefined) continue;
    const links = text.trimStart().startsWith("{") ? [] : linksIn(text);
    if (links.length === 0) add(path, text);
    await inSlices(links.entries(), ([index, link]) => add(`${path} link ${index + 1}`, link));
    await yieldIfDue();
  }
}

const scoring = new WeakSet<Live>();

/** Scores the stored hand-ins that the table on show is waiting for. */
export async function scoreStored(live: Live): Promise<void> {
  if (scoring.has(live)) return;
  scoring.add(live);
  try {
    await yieldToBrowser();
    for (let loaded = "", folder = live.figure.unscoredFolder(); folder; folder = live.figure.unscoredFolder()) {
      if (folder === loaded) live.tell("scoreNext");
      else await store.load(folder).catch(() => {});
      loaded = folder;
      await yieldIfDue();
    }
  } finally {
    scoring.delete(live);
  }
}

export function listenToMarking(live: Live): void {
  const marking = (files: Blob[]): Promise<void> => mark(live, files).catch((error) => live.notify(error));
  live.part("pasted-links").addEventListener("paste", (event) => {
    event.preventDefault();
    marking([new Blob([event.clipboardData?.getData("text/plain") ?? ""])]);
  });
  const folder = live.part<HTMLInputElement>("folder-picker");
  live.part("open-folder").addEventListener("click", () => folder.click());
  folder.addEventListener("change", () => {
    marking([...(folder.files ?? [])].sort((a, b) => a.webkitRelativePath.localeCompare(b.webkitRelativePath)));
    folder.value = "";
  });
  live.part("save-marks").addEventListener("click", () => {
    download(new Blob([live.figure.marksAsCsv()], { type: "text/csv" }), "marks.csv");
  });
}

/** Gives the function that brings the Hand in dialog up to date. */
export function listenToHandIn(live: Live, isPage: boolean): () => void {
  const dialog = live.part<HTMLDialogElement>("hand-in");
  const name = live.part<HTMLInputElement>("student");
  const link = live.part<HTMLTextAreaElement>("hand-in-link");
  const status = live.part("hand-in-status");
  const [copy, save] = [live.part<HTMLButtonElement>("hand-in-copy"), live.part<HTMLButtonElement>("hand-in-file")];
  let [wait, timer]: [string | undefined, number | undefined] = [undefined, undefined];

  const refresh = (): void => {
    if (!dialog.open) return;
    wait = live.figure.handInWait();
    [link.value, link.placeholder] = wait ? ["", wait] : [ownAddress(isPage) + live.figure.handIn(true), ""];
    copy.disabled = save.disabled = wait !== undefined;
  };
  const finish = (): void => {
    live.tell("finishExercises");
    if (wait !== live.figure.handInWait()) refresh();
  };
  live.part("open-hand-in").addEventListener("click", () => {
    status.textContent = "";
    dialog.showModal();
    name.focus();
    refresh();
    finish();
    clearInterval(timer);
    timer = setInterval(finish, WAIT);
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    clearInterval(timer);
    live.tell("stopFinishing");
  });
  // By the time the event reaches the root, the figure has taken the name.
  live.root.addEventListener("input", ({ target }) => target === name && refresh());
  copy.addEventListener("click", async () => {
    status.textContent = await copyText(link);
  });
  save.addEventListener("click", () => {
    const [json, fileName] = [live.figure.handIn(false), `hand-in ${name.value.trim()}.json`];
    if (!json) return;
    download(new Blob([json], { type: "application/json" }), fileName);
    status.textContent = mayDropDownloads() ? "If no file arrived, copy the link instead." : `Saved ${fileName}.`;
  });

  const picker = live.part<HTMLInputElement>("hand-in-picker");
  live.part("hand-in-restore").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file = new Blob()] = picker.files ?? [];
    picker.value = "";
    try {
      checkSceneSize(file.size);
      const text = await file.text();
      live.act((figure) => figure.restore(text));
      status.textContent = "Your answers are restored. Undo in an exercise brings back what it had before.";
    } catch (error) {
      status.textContent = (error as Error).message;
    }
  });
  return refresh;
}
