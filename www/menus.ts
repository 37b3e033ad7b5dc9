// The parts of the figure that belong to the browser and not to the scene: dialogs, files, full screen, theme.
import { listenToEditing } from "./editing";
import { listenToExportDialog } from "./export-dialog";
import { openFile } from "./files";
import type { Live } from "./live";
import { PAGE_ID } from "./page";
import { listenToShareDialog } from "./share-dialog";

export function listenToMenus(host: HTMLElement, live: Live): void {
  const refreshShare = listenToShareDialog(live, host.id === PAGE_ID);
  const exportChoices = listenToExportDialog(live, host.id === PAGE_ID);
  listenToEditing(host, live);
  host.addEventListener("change", refreshShare);
  host.addEventListener("change", () => exportChoices.refresh());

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

  const open = (file?: Blob): void => {
    live.root.querySelector<HTMLDialogElement>("dialog[open]")?.close();
    if (file) openFile(live, file).catch((error) => live.notify(error));
  };
  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    picker.value = "";
  });
  host.addEventListener("dragover", (event) => event.preventDefault());
  host.addEventListener("drop", (event) => {
    const [text, file] = [event.dataTransfer?.getData("text/plain"), event.dataTransfer?.files[0]];
    // Text that is dropped on a field goes into the field.
    if (!file && (event.composedPath()[0] as Element).matches("textarea, [type=text]")) return;
    event.preventDefault();
    open(file ?? (text ? new Blob([text]) : undefined));
  });
}
