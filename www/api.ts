// What the element's members take and give. The package's types begin with this file, so it imports nothing.

export interface Trained {
  steps: number;
  batch: number;
  seconds: number;
}

export interface Stats {
  steps: number;
  /** Null while the target is empty. */
  kl: number | null;
  training: boolean;
  frames: number;
}

export interface TableCounts {
  rows: number;
  skipped: number;
  columns: [string, string];
}

export interface ExportOptions {
  width?: number;
  /** For `png` and `svg`: every still of the filmstrip as one figure. */
  filmstrip?: boolean;
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}
