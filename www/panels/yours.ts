// All that a person has in storage: taking over what earlier versions kept, and the backup file.
import { Records } from "../../build/warpweft.js";
import { download, mayDropDownloads } from "../export/handover";
import type { Live } from "../figure/live";
import { inSlices } from "../figure/slices";
import { startWasm } from "../figure/wasm";
import { localEntries, store } from "../storage/store";
import { showGallery } from "./gallery";

let opened: Promise<Records> | undefined;

/** Reads the store, once for all the figures of a page. */
export function openRecords(): Promise<Records> {
  opened ??= Promise.all([startWasm(), store.open()]).then(() => {
    const records = new Records(store);
    for (const [key, value] of localEntries("warpweft ")) records.migrate(key, value);
    return records;
  });
  return opened;
}

async function backUp(live: Live): Promise<void> {
  const records = await openRecords();
  await store.load("");
  live.save();
  // If the file may not arrive, the work is still taken to be at risk.
  if (!mayDropDownloads()) live.tell("backedUp");
  else live.notify("Inside a frame, downloads may be blocked. If no file arrived, copy a link from Share.");
  const lines = [Records.backupHeading()];
  await inSlices(store.keys(""), (key) => lines.push(records.backupLine(key) ?? ""));
  const file = new Blob(lines.flatMap((line) => (line ? [line, "\n"] : [])));
  const name = `warpweft-backup-${new Date().toLocaleDateString("sv")}.jsonl`;
  download(file, name);
  live.part("yours-status").textContent = `Saved ${name}.`;
}

export async function isBackup(file: Blob): Promise<boolean> {
  return (await file.slice(0, 100).text()).startsWith(Records.backupHeading());
}

/** Adds what a backup holds to what is there, and shows the list. */
export async function restoreBackup(live: Live, file: Blob): Promise<void> {
  const [records, text] = await Promise.all([openRecords(), file.text()]);
  const lines = text.split(/\r?\n/).slice(1).filter(Boolean);
  let damaged = 0;
  live.save();
  await inSlices(lines, (line) => {
    try {
      records.restoreLine(line);
    } catch {
      damaged += 1;
    }
  });
  showGallery(live, "yours");
  live.part("yours-status").textContent = damaged
    ? `The backup is cut off or damaged: ${damaged} of its ${lines.length} items could not be read. The rest are restored.`
    : "The backup is restored, beside what was here.";
}

export function listenToYours(live: Live): void {
  live.root.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest("button");
    if (button?.dataset.act === "back-up") backUp(live).catch((error) => live.notify(error));
    // A question closes once it is answered.
    button?.closest("details.confirm")?.removeAttribute("open");
  });
}
