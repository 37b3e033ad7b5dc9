// The records that the browser keeps, in IndexedDB. What they mean is decided in src/app/storage.
//
// Rust reads them at once, from a copy in memory, and each write goes on to the database and to the other tabs.
import { type IDBPDatabase, openDB } from "idb";

/** A record that is to be written, or without a header removed. */
interface Write {
  key: string;
  header?: string;
  body?: string;
  time: number;
}

const NAME = "warpweft";
const TABLES = ["header", "body"] as const;
/** A class's hand-ins are large and seldom needed, so their bodies are read only when they are asked for. */
const READ_AT_START = ["lecture/", "work/", "scene/", "note/"];
/** A page that closes may not see its last writes through, so it leaves them in `localStorage` under such a key. */
const JOURNAL = "warpweft-journal ";

/** The entries of `localStorage` whose keys start so. In a sandbox even asking for it throws, and there are none. */
export function localEntries(start: string): [string, string][] {
  try {
    return Object.entries<string>(localStorage).filter(([key]) => key.startsWith(start));
  } catch {
    return [];
  }
}

/** It fires `fault` when writing begins to fail or works again. */
class Store extends EventTarget {
  fault: "full" | "forbidden" | undefined;
  /** It rises with every write, in any tab. */
  revision = 0;
  private readonly copy = { header: new Map<string, string>(), body: new Map<string, string>() };
  private database: IDBPDatabase | undefined;
  private channel: BroadcastChannel | undefined;
  /** The writes that the database has not confirmed, and those of them that it has not been given. */
  private readonly unsaved = new Map<string, Write>();
  private readonly due = new Map<string, Write>();
  private isFlushDue = false;
  private hasAskedToPersist = false;

  async open(): Promise<void> {
    try {
      await this.connect();
      // A write that another tab makes during the reading may be missing from what is read.
      const heard: Write[] = [];
      this.channel = new BroadcastChannel(NAME);
      this.channel.onmessage = ({ data }) => heard.push(...data);
      await Promise.all([this.read("header", ""), ...READ_AT_START.map((folder) => this.read("body", folder))]);
      this.channel.onmessage = ({ data }) => this.remember(data);
      this.remember(heard);
      this.replayJournals();
    } catch {
      this.fault = "forbidden";
    }
  }

  header(key: string): string | undefined {
    return this.copy.header.get(key);
  }

  body(key: string): string | undefined {
    return this.copy.body.get(key);
  }

  keys(start: string): string[] {
    return [...this.copy.header.keys()].filter((key) => key.startsWith(start));
  }

  unsavedKeys(): string[] {
    return [...this.unsaved.keys()];
  }

  date(time: number): string {
    return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }

  /** Makes sure that `body` answers for every record of a folder. */
  async load(folder: string): Promise<void> {
    if (this.keys(folder).some((key) => !this.copy.body.has(key))) await this.read("body", folder);
  }

  /** Writes a record, or without a header removes it. All that one action writes goes in one transaction. */
  write(key: string, header?: string, body?: string): void {
    const write = { key, header, body, time: Date.now() };
    this.remember([write]);
    this.unsaved.set(key, write);
    this.due.set(key, write);
    if (!this.isFlushDue) queueMicrotask(() => this.flush());
    this.isFlushDue = true;
    // Firefox asks the person, which a shape dragged on a slide is not worth.
    if (!this.hasAskedToPersist && !/^(scene|note)\//.test(key)) {
      this.hasAskedToPersist = true;
      navigator.storage?.persist?.().catch(() => {});
    }
  }

  /** Leaves the unconfirmed writes for the next page to make, since this one is closing. */
  writeJournal(): void {
    // Without a channel, storage has never opened, and no later page could make the writes.
    if (this.unsaved.size === 0 || !this.channel) return;
    try {
      localStorage.setItem(JOURNAL + performance.timeOrigin, JSON.stringify([...this.unsaved.values()]));
    } catch {
      // What is too large for the journal is left to the transaction that has already begun.
    }
  }

  private replayJournals(): void {
    for (const [name, journal] of localEntries(JOURNAL).sort()) {
      localStorage.removeItem(name);
      for (const { key, header, body, time } of JSON.parse(journal) as Write[]) {
        if ((JSON.parse(this.header(key) ?? "{}").saved ?? 0) <= time) this.write(key, header, body);
      }
    }
  }

  private async connect(): Promise<IDBPDatabase> {
    this.database = await openDB(NAME, 1, {
      upgrade(database) {
        for (const table of TABLES) database.createObjectStore(table);
      },
      // Safari closes the database of a tab that has long been idle. The next write opens it again.
      terminated: () => (this.database = undefined),
    });
    return this.database;
  }

  private async read(table: (typeof TABLES)[number], folder: string): Promise<void> {
    const { store } = (this.database ?? (await this.connect())).transaction(table);
    const range = IDBKeyRange.bound(folder, `${folder}\uffff`);
    const [keys, values] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
    for (const [index, key] of (keys as string[]).entries()) {
      if (!this.copy[table].has(key)) this.copy[table].set(key, values[index]);
    }
  }

  private remember(writes: Write[]): void {
    for (const write of writes) {
      this.revision += 1;
      for (const table of TABLES) {
        const value = write[table];
        if (value === undefined) this.copy[table].delete(write.key);
        else this.copy[table].set(write.key, value);
      }
    }
  }

  private async flush(): Promise<void> {
    const writes = [...this.due.values()];
    this.due.clear();
    this.isFlushDue = false;
    this.channel?.postMessage(writes);
    const before = this.fault;
    try {
      // A full database may take the rest once the removals have made room.
      if (this.fault === "full") await this.commit(writes.filter(({ header }) => header === undefined));
      await this.commit(writes);
      if (this.due.size === 0) this.fault = undefined;
    } catch (error) {
      this.fault = (error as Error | null)?.name === "QuotaExceededError" ? "full" : "forbidden";
      // They are tried again with the next write.
      for (const write of writes) if (this.unsaved.get(write.key) === write) this.due.set(write.key, write);
    }
    if (this.fault !== before) this.dispatchEvent(new Event("fault"));
  }

  private async commit(writes: Write[]): Promise<void> {
    const transaction = (this.database ?? (await this.connect())).transaction(TABLES, "readwrite");
    for (const write of writes) {
      for (const table of TABLES) {
        const [store, value] = [transaction.objectStore(table), write[table]];
        // The transaction reports the cause of a failure, so each request's own report is not needed.
        (value === undefined ? store.delete(write.key) : store.put(value, write.key)).catch(() => {});
      }
    }
    transaction.commit();
    await transaction.done;
    for (const write of writes) if (this.unsaved.get(write.key) === write) this.unsaved.delete(write.key);
  }
}

export const store = new Store();
