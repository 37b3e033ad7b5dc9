// The Export dialog's choices, and the preview that follows them.
import type { ExportOptions } from "./api";
import type { Live } from "./live";
import { windowOf } from "./page";
import { pageForOthers } from "./share-dialog";

/** What the scene offers. A part has a name, a label, and whether it is shown. */
interface Choices {
  panels: string[];
  layers: string[];
  parts: [string, string, boolean][];
}

/** The preview is laid out as wide as a PDF, and painted at this share of that. */
const WIDTH = 1280;
const PREVIEW_RATIO = 0.75;

/** Gives a group these switches. Buttons that are there already are kept, so that one keeps the focus. */
function showSwitches(group: HTMLElement, switches: Choices["parts"]): void {
  const old = new Map([...group.querySelectorAll("button")].map((button) => [button.value, button]));
  for (const [index, [value, textContent, isOn]] of switches.entries()) {
    const button =
      old.get(value) ?? group.insertBefore(document.createElement("button"), group.children[index] ?? null);
    Object.assign(button, { value, textContent, title: textContent, ariaPressed: String(isOn) });
    old.delete(value);
  }
  for (const button of old.values()) button.remove();
}

export class ExportChoices {
  private filmstrip = false;
  private show: Record<string, boolean> = {};
  private readonly leftOut = { panels: new Set<number>(), layers: new Set<number>() };
  private offered: Choices = { panels: [], layers: [], parts: [] };
  private link = "";

  constructor(
    private readonly live: Live,
    private readonly isPage: boolean,
  ) {
    const onClick = (name: string, act: (button: HTMLButtonElement) => void): void =>
      live.part(name).addEventListener("click", ({ target }) => {
        const button = (target as Element).closest("button");
        if (!button) return;
        act(button);
        this.refresh();
      });
    onClick("export-subject", (button) => (this.filmstrip = button.value === "filmstrip"));
    onClick("export-parts", ({ value, ariaPressed }) => {
      this.show[value] = ariaPressed !== "true";
      if (value === "tiles") delete this.show.density;
    });
    for (const list of ["panels", "layers"] as const) {
      onClick(`export-${list}`, ({ value }) => {
        const leftOut = this.leftOut[list];
        // The last one stays, since a figure needs something to show.
        if (!leftOut.delete(Number(value)) && leftOut.size + 1 < this.offered[list].length) leftOut.add(Number(value));
      });
    }
    for (const name of ["export-crop", "export-transparent", "export-qr"]) {
      onClick(name, (button) => (button.ariaPressed = String(button.ariaPressed !== "true")));
    }
    for (const name of ["export-aspect", "export-text"])
      live.part(name).addEventListener("input", () => this.refresh());
    this.field("export-address").addEventListener("input", () => {
      this.field("address").value = this.field("export-address").value;
      this.refresh();
    });
    live.part("export-link").addEventListener("click", () => this.copyLink());
  }

  /** Starts from what is on the screen. The choices of shape and size stay from one figure to the next. */
  open(): void {
    this.show = {};
    this.leftOut.panels.clear();
    this.leftOut.layers.clear();
    this.field("export-address").value = this.field("address").value;
    this.field("export-address").hidden = this.live.part("unhosted").hidden;
    this.refresh();
  }

  /** The options of `export()` for the stage or its filmstrip, which the preview then shows. */
  optionsFor(filmstrip: boolean): ExportOptions {
    this.filmstrip = filmstrip;
    this.refresh();
    return this.options();
  }

  private options(): ExportOptions {
    const kept = (list: "panels" | "layers"): number[] | undefined =>
      this.leftOut[list].size ? [...this.offered[list].keys()].filter((at) => !this.leftOut[list].has(at)) : undefined;
    const isOn = (name: string): boolean => this.live.part(name).ariaPressed === "true";
    return {
      filmstrip: this.filmstrip,
      panels: kept("panels"),
      layers: kept("layers"),
      show: this.show,
      aspect: Number(this.field("export-aspect").value) || undefined,
      textSize: Number(this.field("export-text").value),
      crop: isOn("export-crop"),
      transparent: isOn("export-transparent"),
      qr: (isOn("export-qr") && this.link) || undefined,
    };
  }

  refresh(): void {
    const { live, filmstrip } = this;
    if (!live.part<HTMLDialogElement>("export").open) return;
    const scene = live.figure.export();
    const page = pageForOthers(this.field("address").value, this.isPage);
    this.link = page && !scene.linkRefusal() ? page + scene.link(false) : "";
    for (const name of ["export-qr", "export-link"]) live.part<HTMLButtonElement>(name).disabled = !this.link;
    try {
      scene.choose(JSON.stringify(this.options()), WIDTH, false);
      scene.preview(live.part("export-preview"), WIDTH, filmstrip, PREVIEW_RATIO);
      this.offered = JSON.parse(scene.choices());
      live.part("export-problem").textContent = "";
    } catch (error) {
      live.part("export-problem").textContent = (error as Error).message;
    }
    scene.free();
    showSwitches(live.part("export-subject"), [
      ["stage", "Stage", !filmstrip],
      ["filmstrip", "Filmstrip", filmstrip],
    ]);
    showSwitches(live.part("export-parts"), this.offered.parts);
    for (const list of ["panels", "layers"] as const) {
      const [group, labels] = [live.part(`export-${list}`), this.offered[list]];
      group.hidden = labels.length < 2 || filmstrip !== (list === "layers");
      showSwitches(
        group,
        labels.map((label, index) => [String(index), label, !this.leftOut[list].has(index)]),
      );
    }
  }

  private async copyLink(): Promise<void> {
    const status = this.live.part("export-status");
    try {
      await windowOf(status).navigator.clipboard.writeText(this.link);
      status.textContent = "Copied the link to the live scene.";
    } catch {
      status.textContent = "This page may not use the clipboard. Copy the link from Share.";
    }
  }

  private field(name: string): HTMLInputElement {
    return this.live.part(name);
  }
}
