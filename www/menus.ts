// The parts of the figure that belong to the browser and not to the scene: dialogs, files, full screen, theme.
import { listenToEditing } from "./editing";
import { listenToExportDialog } from "./export-dialog";
import { openFiles } from "./files";
import { listenToHandIns } from "./hand-ins";
import { printAsHandout } from "./lecture-export";
import type { Live } from "./live";
import { PAGE_ID } from "./page";
import { listenToShareDialog } from "./share-dialog";

export function listenToMenus(host: HTMLElement, live: Live): void {
  const refreshShare = listenToShareDialog(live, host.id === PAGE_ID);
  const exportChoices = listenToExportDialog(live, host.id === PAGE_ID);
  listenToEditing(host, live);
  const refreshHandIn = listenToHandIns(live, host.id === PAGE_ID);
  if (host.id === PAGE_ID && parent === window) printAsHandout(live);
  for (const refresh of [refreshShare, refreshHandIn, () => exportChoices.refresh()]) {
    host.addEventListener("change", refresh);
  }

  const picker = live.part<HTMLInputElement>("picker");
  const actions: Record<string, () => unknown> = {
    // Not a form with method="dialog", which a sandbox blocks.
    close: () => live.root.querySelector<HTMLDialogElement>("dialog[open]")?.close(),
    open: () => picker.click(),
    fullscreen: async () => {
      try {
        await (host.matches(":fullscreen") ? host.ownerDocument.exitFullscreen() : host.requestFullscreen());
      } catch {
        live.notify("Full screen is not allowed here.");
      }
    },
  };
  live.root.addEventListener("click", ({ target }) => {
    const { open, act } = (target as Element).closest("button")?.dataset ?? {};
    if (act) actions[act]?.();
    if (open) live.part<HTMLDialogElement>(open).showModal();
    // What is shared is the moment that was on screen.
    if (open === "share" || open === "export") live.act((figure) => figure.request("pause", ""));
    if (open === "share") refreshShare();
    if (open === "export") exportChoices.open();
  });

  const theme = live.part<HTMLSelectElement>("theme");
  theme.addEventListener("input", () => host.setAttribute("theme", theme.value));

  const open = (files: Blob[]): void => {
    live.root.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    openFiles(live, files).catch((error) => live.notify(error));
  };
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]);
    picker.value = "";
  });
  host.addEventListener("dragover", (event) => event.preventDefault());
  host.addEventListener("drop", (event) => {
    const [text, files] = [event.dataTransfer?.getData("text/plain"), [...(event.dataTransfer?.files ?? [])]];
    // Text that is dropped on a field goes into the field.
    if (files.length === 0 && (event.composedPath()[0] as Element).matches("textarea, [type=text]")) return;
    event.preventDefault();
    open(files.length === 0 && text ? [new Blob([text])] : files);
  });
}
