// The Share dialog: links and snippets for the scene as it is now.
import { paintQr } from "../build/warpweft.js";
import type { Live } from "./live";

const ADVICE: Record<string, string> = {
  link: "Restores the scene with its weights, view and time.",
  short: "Leaves out the weights: each phone trains the flow for itself.",
  iframe: "Paste this into any web page.",
  element: "For your own page. It loads warpweft.js from beside the hosted copy.",
  reveal: "Paste this among your slides. Add &fragments after controls=minimal to step through the layers by clicker.",
  quarto: "Paste this under a slide’s heading.",
  slidev: "Paste this into a slide.",
  marp: "Paste this into a slide, and run Marp with --html.",
};

/** Some chat and mail programs cut a link that is longer. */
const SAFE_LENGTH = 8000;

const isOnline = /^https?:$/.test(location.protocol) && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** The page that a typed address stands for. */
function hostedPage(typed: string): string | undefined {
  const address = typed.includes("://") ? typed : `https://${typed}`;
  if (!/^https?:\/\/[^\s/]+(\/|$)/i.test(address) || !URL.canParse(address)) return;
  const { origin, pathname } = new URL(address);
  // A last part without a dot is a folder.
  return origin + (/\/[^/.]+$/.test(pathname) ? `${pathname}/` : pathname);
}

/** Gives the function that brings the dialog up to date. */
export function listenToShareDialog(live: Live, isPage: boolean): () => void {
  const text = live.part<HTMLTextAreaElement>("share-text");
  const address = live.part<HTMLInputElement>("address");
  const [preview, qr] = [live.part<HTMLCanvasElement>("share-preview"), live.part<HTMLCanvasElement>("qr")];
  const [kinds, status] = [live.part("share-kinds"), live.part("share-status")];
  let kind = "link";
  live.part("unhosted").hidden = isOnline && isPage;
  live.part("on-disk").hidden = isOnline;
  // Someone else's page does not follow a link's fragment, so only the app's own can be linked to.
  const ownPage =
    isPage && /^(https?|file):$/.test(location.protocol) ? location.href.replace(/[?#].*/, "") : "index.html";

  const warning = (isUnusable: boolean): string => {
    if (isUnusable) return "That is not a web address. Give one such as https://example.org/warpweft/.";
    if (kind === "short" && qr.hidden) return "This scene has too much detail for a QR code.";
    if (!["link", "short"].includes(kind) || text.value.length <= SAFE_LENGTH) return "";
    return `Mail and chat may cut a link of ${text.value.length.toLocaleString("en")} characters. The HTML file is safer.`;
  };

  const refresh = (): void => {
    if (!live.part<HTMLDialogElement>("share").open) return;
    const scene = live.figure.export();
    const typed = address.value.trim();
    const hosted = hostedPage(typed);
    const page = hosted ?? ownPage;
    text.value = scene.snippet(kind, page) ?? page + scene.link(kind === "link");
    qr.hidden = kind !== "short" || !paintQr(qr, text.value);
    [preview.hidden, live.part("qr-large").hidden] = [!qr.hidden, qr.hidden];
    if (qr.hidden) scene.paint(preview, 720, false);
    scene.free();
    live.part("share-advice").textContent = ADVICE[kind] ?? "";
    status.textContent = warning(typed !== "" && !hosted);
    for (const button of kinds.querySelectorAll("button")) button.ariaPressed = String(button.value === kind);
  };

  kinds.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) kind = target.value;
    refresh();
  });
  address.addEventListener("input", refresh);
  live.part("qr-large").addEventListener("click", () => {
    qr.requestFullscreen().catch(() => (status.textContent = "Full screen is not allowed here."));
  });
  qr.addEventListener("click", () => qr.matches(":fullscreen") && document.exitFullscreen());
  live.part("share-copy").addEventListener("click", async () => {
    text.select();
    try {
      await navigator.clipboard.writeText(text.value);
      status.textContent = "Copied.";
    } catch {
      status.textContent = "This page may not use the clipboard. The text is selected: copy it with Ctrl+C or ⌘C.";
    }
  });
  live.part("share-file").addEventListener("click", () => {
    live.part<HTMLDialogElement>("share").close();
    live.part<HTMLDialogElement>("export").showModal();
    live.part("export-kinds").querySelector<HTMLElement>("[value=html]")?.click();
  });
  return refresh;
}
