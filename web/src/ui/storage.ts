/** Values in the browser's storage, or a course system's, or in memory once that refuses them. */

/** Where texts are kept. Either method may throw. */
export interface TextStorage {
  entries(): Iterable<[string, string]>;
  /**
   * Stores a text, or removes the key if it is null. Returns false if the text lasts only for this
   * visit.
   */
  write(key: string, text: string | null): boolean;
}

declare global {
  interface Window {
    /** Set by a SCORM package's launch page, for the pages in its frame. */
    statelabStorage?: TextStorage;
  }
}

function browserStorage(storage: Storage): TextStorage {
  return {
    entries: () => Object.entries(storage),
    write(key, text) {
      if (text === null) storage.removeItem(key);
      else storage.setItem(key, text);
      return true;
    },
  };
}

/** A package never uses the browser's storage, which the next learner would share. */
function storageOfThisPage(): TextStorage {
  if (!("package" in document.documentElement.dataset)) return browserStorage(localStorage);
  if (parent.statelabStorage) return parent.statelabStorage;
  throw new Error("This page was opened outside its course.");
}

/** Storage for what lasts until the browser's tab is closed. */
export function storageOfThisTab(): TextStorage {
  if ("package" in document.documentElement.dataset) throw new Error("A package has no storage.");
  return browserStorage(sessionStorage);
}

export class Store {
  /** False once storage has failed. */
  isKept = true;
  /** The values that storage refused. Null stands for a removal. */
  private readonly unsaved = new Map<string, string | null>();

  /** Every key of this store begins with `prefix`. */
  constructor(
    private readonly prefix: string,
    private readonly storage = storageOfThisPage,
  ) {}

  /** The text under each key, which is given without the prefix. */
  read(): Map<string, string> {
    const texts = new Map<string, string>();
    try {
      for (const [key, text] of this.storage().entries()) {
        if (key.startsWith(this.prefix)) texts.set(key.slice(this.prefix.length), text);
      }
    } catch {
      this.isKept = false;
    }
    for (const [key, text] of this.unsaved) {
      if (text === null) texts.delete(key);
      else texts.set(key, text);
    }
    return texts;
  }

  /** Stores a text, and returns false if storage refused it. */
  write(key: string, text: string | null): boolean {
    try {
      this.unsaved.delete(key);
      return this.storage().write(this.prefix + key, text);
    } catch {
      this.isKept = false;
      this.unsaved.set(key, text);
      return false;
    }
  }
}

/** The fields of a stored JSON object. A text that is damaged has none. */
export function parseObject(text = ""): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}
