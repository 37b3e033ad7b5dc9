// The browser's part of the Share dialog: the clipboard, and the download with its progress.
// What it offers is decided in src/app/controls/files/share.
import type { ExportOptions } from "../api";
import { exportFrom } from "../export/exporter";
import { copyText, download, mayDropDownloads } from "../export/handover";
import { hasEncoders } from "../figure/bundle";
import type { Live } from "../figure/live";
import { ownAddress } from "../hosts/page";
import { PreviewPlayer } from "./share-preview";

/** The export that the dialog's choices come to, and the name of its file. */
interface ExportRequest {
  kind: string;
  name: string;
  options: ExportOptions;
}

const MAYBE_BLOCKED = "Inside a frame, downloads may be blocked. If no file arrived, copy the result from here.";

/** The file itself, in a form that can be copied. */
async function showing(file: Blob, url: string): Promise<HTMLElement> {
  if (file.type === "video/mp4") return Object.assign(document.createElement("video"), { src: url, controls: true });
  if (/png|gif/.test(file.type)) return Object.assign(new Image(), { src: url, alt: "The exported picture" });
  if (file.type === "application/pdf") {
    return Object.assign(document.createElement("a"), { href: url, target: "_blank", textContent: "Open the PDF" });
  }
  const text = { value: await file.text(), readOnly: true, rows: 5, ariaLabel: "The exported text" };
  return Object.assign(document.createElement("textarea"), text);
}

/** Lets the QR code fill the window, and the screen too where that is allowed. An iPhone allows it only for video. */
function listenToEnlarging(live: Live): void {
  const qr = live.part("share-preview");
  const shrink = (): void => {
    qr.classList.remove("large");
    if (qr.matches(":fullscreen")) qr.ownerDocument.exitFullscreen();
  };
  live.part("qr-large").addEventListener("click", () => {
    qr.classList.add("large");
    qr.requestFullscreen?.().catch(() => {});
  });
  qr.addEventListener("click", shrink);
  qr.addEventListener("fullscreenchange", () => qr.matches(":fullscreen") || shrink());
  live.part("share").addEventListener("close", shrink);
}

function listenToSaving(live: Live): void {
  const [save, progress, status] = [live.part("share-save"), live.part("share-progress"), live.part("share-status")];
  const bar = progress.querySelector("progress") as HTMLProgressElement;
  let running: AbortController | undefined;
  const cancel = (): void => running?.abort(new Error("Cancelled."));
  live.part("share-cancel").addEventListener("click", cancel);
  live.part("share").addEventListener("close", cancel);

  save.addEventListener("click", async () => {
    cancel();
    const job = new AbortController();
    running = job;
    [progress.hidden, bar.value, status.textContent] = [false, 0, "Drawing…"];
    try {
      const { kind, name, options }: ExportRequest = JSON.parse(live.figure.exportRequest());
      const onProgress = (share: number): number => (bar.value = share);
      const file = await exportFrom(live, kind, { ...options, signal: job.signal, onProgress });
      job.signal.throwIfAborted();
      const url = download(file, name);
      status.textContent = mayDropDownloads() ? MAYBE_BLOCKED : `Saved ${name}.`;
      if (mayDropDownloads()) live.part("share-result").replaceChildren(await showing(file, url));
    } catch (error) {
      if (running === job) status.textContent = (error as Error).message;
    }
    if (running !== job) return;
    // Hiding Cancel would drop the keyboard's focus out of the dialog.
    if (progress.matches(":focus-within")) save.focus();
    progress.hidden = true;
  });
}

/** Gives the function that brings the preview up to date. */
export function listenToShareDialog(live: Live, isPage: boolean): () => void {
  const [dialog, status] = [live.part<HTMLDialogElement>("share"), live.part("share-status")];
  const preview = new PreviewPlayer(live);
  const refresh = (): void => {
    if (!dialog.open) return;
    live.paint();
    preview.refresh();
  };
  const startOver = (): void => {
    status.textContent = "";
    live.part("share-result").replaceChildren();
    refresh();
    preview.play();
  };
  live.part("open-share").addEventListener("click", () => {
    live.tell({ hasEncoders: hasEncoders() });
    live.act((figure) => figure.control("open-share", ownAddress(isPage)));
    dialog.showModal();
    startOver();
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    preview.close();
    live.tell("closeShare");
  });
  // Drawing the file takes all the time that there is.
  live.part("share-save").addEventListener("click", () => preview.pause());
  // By the time an event reaches the root, the control's own action has been applied.
  const follow = ({ target, type }: Event): void => {
    const control = (target as Element).closest("[data-part=share] [data-do]");
    if (control && (control.tagName === "BUTTON") === (type === "click")) startOver();
  };
  for (const type of ["click", "input"]) live.root.addEventListener(type, follow);
  live.part("share-copy").addEventListener("click", async () => {
    status.textContent = await copyText(live.part("share-text"));
  });
  listenToSaving(live);
  listenToEnlarging(live);
  return refresh;
}
