/** Values in the browser's storage, or in memory once it refuses them. */

export class Store {
  /** False once storage has failed. */
  isKept = true;
  /** What storage would not take. Null stands for a removal. */
  private readonly unsaved = new Map<string, string | null>();

  /** Every key of this store begins with `prefix`. */
  constructor(private readonly prefix: string) {}

  /** The text under each key, which is given without the prefix. */
  read(): Map<string, string> {
    const texts = new Map<string, string>();
    try {
      for (const [key, text] of Object.entries(localStorage)) {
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

  /** False if storage refused it. */
  write(key: string, text: string | null): boolean {
    try {
      if (text === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, text);
      this.unsaved.delete(key);
    } catch {
      this.isKept = false;
      this.unsaved.set(key, text);
    }
    return !this.unsaved.has(key);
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
