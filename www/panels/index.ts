// Connects each panel and dialog to what it needs of the browser.
import { printAsArticle } from "../export/article-print";
import { exportFrom } from "../export/exporter";
import { download } from "../export/handover";
import type { Live } from "../figure/live";
import { PAGE_ID } from "../hosts/page";
import { listenToPasting, listenToPicking } from "../input/picking";
import { listenToTextPictures } from "../input/text-pictures";
import { listenToUndo } from "../input/undo";
import { listenToWord } from "../input/word";
import { listenToZoom } from "../input/zoom";
import { listenToGallery } from "./gallery";
import { listenToHandIn, listenToMarking } from "./hand-ins";
import { listenToShareDialog } from "./share-dialog";
import { listenToTableView } from "./table-view";
import { listenToTalk } from "./talk";
import { listenToYours } from "./yours";

async function toggleFullScreen(host: HTMLElement, live: Live): Promise<void> {
  try {
    await (host.matches(":fullscreen") ? host.ownerDocument.exitFullscreen() : host.requestFullscreen());
  } catch {
    live.notify("Full screen is not allowed here.");
  }
}

/** The few buttons and fields that are too small for a file of their own. */
function listenToButtons(host: HTMLElement, live: Live): void {
  live.root.addEventListener("click", ({ target }) => {
    const { open, act } = (target as Element).closest("button")?.dataset ?? {};
    // Not a form with method="dialog", which a sandbox blocks.
    if (act === "close") live.openDialog?.close();
    if (act === "fullscreen") toggleFullScreen(host, live);
    if (open) live.part<HTMLDialogElement>(open).showModal();
  });
  live.part("save-code").addEventListener("click", () => {
    exportFrom(live, "py").then(
      (file) => download(file, "flow.py"),
      (error) => live.notify(error),
    );
  });
  const theme = live.part<HTMLSelectElement>("theme");
  theme.addEventListener("input", () => host.setAttribute("theme", theme.value));
  // While the layers play, these fields pass from one layer to the next.
  live.root.addEventListener("focusin", ({ target }) => {
    if ((target as Element).matches("[data-do^=term]")) live.input("control", "pause", "");
  });
}

export function listenToPanels(host: HTMLElement, live: Live): void {
  const isPage = host.id === PAGE_ID;
  const [owner, hasOwnTab] = [isPage ? document : host, isPage && parent === window];
  for (const refresh of [listenToShareDialog(live, isPage), listenToHandIn(live, isPage)]) {
    host.addEventListener("change", refresh);
  }
  listenToZoom(live, hasOwnTab);
  listenToWord(live);
  listenToTableView(live);
  listenToTextPictures(live);
  listenToUndo(owner, live);
  listenToPasting(owner, live);
  listenToPicking(host, live);
  listenToMarking(live);
  listenToGallery(live);
  listenToYours(live);
  listenToTalk(host, live);
  listenToButtons(host, live);
  if (hasOwnTab) printAsArticle(live);
}
