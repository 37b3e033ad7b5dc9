// The keys of undo and redo, and where an undo step ends.

import type { Live } from "../figure/live";
import { isTyping } from "./controls";

/** `owner` is the part of the document whose keys are the figure's. */
export function listenToUndo(owner: GlobalEventHandlers, live: Live): void {
  // Letting go of a slider ends its undo step.
  live.root.addEventListener("change", () => live.input("control", "commit", ""));
  owner.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping(event)) return;
    // What lies behind a dialog must not change unseen.
    if (live.openDialog) return;
    event.preventDefault();
    event.stopPropagation();
    // Each history undoes only what its buttons stand beside.
    const history = (event.composedPath()[0] as Element).closest(".editor") ? "-writing" : "";
    live.input("control", (key === "y" || event.shiftKey ? "redo" : "undo") + history, "");
  });
}
