// The Share dialog: links and snippets for the scene as it is now.
import { paintQr } from "../build/warpweft.js";
import { copyText } from "./handover";
import type { Live } from "./live";
import { ownAddress } from "./page";

const ADVICE: Record<string, string> = {
  link: "Restores the scene with its weights, view and time.",
  short: "Leaves out the weights: each phone trains the flow for itself.",
  iframe: "Paste this into any web page.",
  element: "For your own page. It loads warpweft.js from beside the hosted copy.",
  reveal: "Paste this among your slides. Add &fragments after controls=minimal to step through the layers by clicker.",
  quarto: "Paste this under a slide’s heading.",
  slidev: "Paste this into a slide.",
  marp: "Paste this into a slide, and run Marp with --html. It loads warpweft.js from beside the hosted copy.",
};

/** Discord cuts a message at this length, and other chat and mail programs at greater ones. */
const SAFE_LENGTH = 2000;

const isOnOwnComputer = /^(file:|https?:\/\/(localhost|127\.[\d.]+|\[::1\])[:/])/.test(location.href);

const OWN_COMPUTER = "Without a hosted copy, this works only on your own computer.";
const NO_ADDRESS = "This needs the address of a hosted copy.";

/** The page that a typed address stands for. */
function hostedPage(typed: string): string | undefined {
  const address = typed.includes("://") ? typed : `https://${typed}`;
  if (!/^https?:\/\/[^\s/]+(\/|$)/i.test(address) || !URL.canParse(address)) return;
  const { origin, pathname } = new URL(address);
  // A last part without a dot is a folder.
  return origin + (/\/[^/.]+$/.test(pathname) ? `${pathname}/` : pathname);
}

/** The copy of the page that others can open: the typed one, or this one if it is hosted. Empty if there is none. */
export function pageForOthers(typed: string, isPage: boolean): string {
  return hostedPage(typed.trim()) ?? (isOnOwnComputer ? "" : ownAddress(isPage));
}

/** Lets the QR code fill the window, and the screen too where that is allowed. An iPhone allows it only for video. */
function listenToEnlarging(live: Live, qr: HTMLCanvasElement): void {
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

/** Gives the function that brings the dialog up to date. */
export function listenToShareDialog(live: Live, isPage: boolean): () => void {
  const text = live.part<HTMLTextAreaElement>("share-text");
  const address = live.part<HTMLInputElement>("address");
  const [preview, qr] = [live.part<HTMLCanvasElement>("share-preview"), live.part<HTMLCanvasElement>("qr")];
  const [kinds, status] = [live.part("share-kinds"), live.part("share-status")];
  let kind = "link";
  const ownPage = ownAddress(isPage);
  const isPublic = ownPage !== "" && !isOnOwnComputer;
  const copy = live.part<HTMLButtonElement>("share-copy");
  const saveFile = live.part("share-file");
  live.part("unhosted").hidden = isPublic;
  if (!isPublic) {
    // Only the file is sure to work for others, so it is offered first.
    live.part("file-offer").append(saveFile);
    saveFile.classList.add("main");
    copy.classList.remove("main");
  }

  const lengthWarning = (): string => {
    if (!["link", "short"].includes(kind) || text.value.length <= SAFE_LENGTH) return "";
    const safer = kind === "link" ? "The short link or the HTML file" : "The HTML file";
    return `Chat and mail may cut a link of ${text.value.length.toLocaleString("en")} characters. ${safer} is safer.`;
  };

  const refresh = (): void => {
    if (!live.part<HTMLDialogElement>("share").open) return;
    const scene = live.figure.export();
    const typed = address.value.trim();
    const hosted = hostedPage(typed);
    const refusal = scene.linkRefusal();
    const page = refusal ? "" : (hosted ?? ownPage);
    const othersCanOpen = !refusal && (hosted !== undefined || isPublic);
    text.value = page && (scene.snippet(kind, page) ?? page + scene.link(kind === "link"));
    text.disabled = copy.disabled = !page;
    const isTooDetailed = kind === "short" && page !== "" && !paintQr(qr, text.value);
    qr.hidden = kind !== "short" || isTooDetailed || !othersCanOpen;
    [preview.hidden, live.part("qr-large").hidden] = [!qr.hidden, qr.hidden];
    if (qr.hidden) scene.paint(preview, 720, false);
    scene.free();
    const limit = othersCanOpen ? "" : page ? OWN_COMPUTER : NO_ADDRESS;
    live.part("share-advice").textContent = refusal ?? `${ADVICE[kind]} ${limit}`.trim();
    if (typed && !hosted)
      status.textContent = "That is not a web address. Give one such as https://example.org/warpweft/.";
    else status.textContent = isTooDetailed ? "This scene has too much detail for a QR code." : lengthWarning();
    for (const button of kinds.querySelectorAll("button")) button.ariaPressed = String(button.value === kind);
  };

  kinds.addEventListener("click", ({ target }) => {
    kind = (target as Element).closest("button")?.value ?? kind;
    refresh();
  });
  address.addEventListener("input", refresh);
  listenToEnlarging(live, qr);
  copy.addEventListener("click", async () => {
    status.textContent = await copyText(text);
  });
  saveFile.addEventListener("click", () => {
    live.part<HTMLDialogElement>("share").close();
    live.root.querySelector<HTMLElement>("[data-open=export]")?.click();
    live.part("export-kinds").querySelector<HTMLElement>("[value=html]")?.click();
  });
  return refresh;
}
