/** Where progress is kept. Nothing else in `challenges` knows. */

import { Signal } from "../ui/signal";
import { Store } from "../ui/storage";

export const PROGRESS_PREFIX = "statelab.progress";

/** Texts by key. progress.ts lists the keys. */
export interface ProgressStore {
  /** False once something could not be saved. */
  readonly isKept: boolean;
  /** Says that the texts, or `isKept`, may have changed by other means than `write`. */
  readonly changed: Signal;
  read(): Map<string, string>;
  /** Null removes the key. */
  write(key: string, text: string | null): void;
}

export function openProgressStore(): ProgressStore {
  const changed = new Signal();
  // Another tab may solve something, and Back may bring this page out of the browser's cache.
  for (const event of ["storage", "pageshow"]) addEventListener(event, () => changed.emit());
  return Object.assign(new Store(PROGRESS_PREFIX), { changed });
}
