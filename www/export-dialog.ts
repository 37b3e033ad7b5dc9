// The Export menu: progress, cancelling, and handing over the file.
import type { ExportOptions } from "./api";
import { ExportChoices } from "./export-choices";
import { exportAs } from "./exporter";
import { download } from "./handover";
import { exportLecture, LECTURE_KINDS } from "./lecture-export";
import type { Live } from "./live";

const MAYBE_BLOCKED = "Inside a frame, downloads may be blocked. If no file arrived, copy the result from here.";

export async function exportFrom(live: Live, kind: string, options: ExportOptions = {}): Promise<Blob> {
  // A figure outside the page is not told when its colours change.
  if (!live.root.isConnected) live.restyle();
  if (LECTURE_KINDS.includes(kind)) return exportLecture(live, kind, options);
  const scene = live.act((figure) => figure.export());
  return exportAs(scene, kind, options).finally(() => scene.free());
}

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

export function listenToExportDialog(live: Live, isPage: boolean): ExportChoices {
  const choices = new ExportChoices(live, isPage);
  const [progress, status, result] = [
    live.part("export-progress"),
    live.part("export-status"),
    live.part("export-result"),
  ];
  const bar = progress.querySelector("progress") as HTMLProgressElement;
  let running: AbortController | undefined;

  const cancel = (): void => running?.abort(new Error("Cancelled."));
  live.part("export-cancel").addEventListener("click", cancel);
  live.part("export").addEventListener("close", cancel);

  live.part("export-kinds").addEventListener("click", async (event) => {
    const target = (event.target as Element).closest("button");
    if (!target) return;
    cancel();
    const job = new AbortController();
    running = job;
    const filmstrip = "filmstrip" in target.dataset;
    const width = Number(target.dataset.width) || undefined;
    [progress.hidden, bar.value, status.textContent] = [false, 0, "Drawing…"];
    result.replaceChildren();
    try {
      const file = await exportFrom(live, target.value, {
        ...choices.optionsFor(filmstrip),
        width,
        signal: job.signal,
        onProgress: (share) => (bar.value = share),
      });
      job.signal.throwIfAborted();
      const ending = LECTURE_KINDS.includes(target.value) ? `-${target.value}.html` : `.${target.value}`;
      const name = `warpweft${filmstrip ? "-filmstrip" : ""}${ending}`;
      const url = download(file, name);
      // A sandbox drops a download without a word, so any frame is treated as if it might have.
      status.textContent = parent === window ? `Saved ${name}.` : MAYBE_BLOCKED;
      if (parent !== window) result.replaceChildren(await showing(file, url));
    } catch (error) {
      if (running === job) status.textContent = (error as Error).message;
    }
    if (running !== job) return;
    // Hiding Cancel would drop the keyboard's focus out of the dialog.
    if (progress.matches(":focus-within")) target.focus();
    progress.hidden = true;
  });
  return choices;
}
