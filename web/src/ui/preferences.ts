/** `ui.theme` and `ui.speed`. They hold for a whole page, and carry to the next one in its tab. */

import { Signal } from "./signal";

export interface Preferences {
  theme?: string;
  speed?: string;
}

const KEY = "statelab.preferences";

/** Emitted when the theme or the speed may have changed. */
export const preferred = new Signal();
export let preferences: Preferences = {};

/** Without a theme, light and dark follow the system. */
export function prefer({ theme, speed }: Preferences): void {
  if (theme === preferences.theme && speed === preferences.speed) return;
  preferences = { theme, speed };
  document.documentElement.dataset.theme = theme?.trim().toLowerCase() ?? "";
  withStorage((storage) => storage.setItem(KEY, JSON.stringify(preferences)));
  preferred.emit();
}

/** What the page before this one had. */
export function carriedPreferences(): Preferences {
  return withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "{}")) ?? {};
}

/** For a page whose address holds no other state. */
export function followPreferences(): void {
  const follow = (others: Preferences) => {
    const link = new URLSearchParams(location.hash.slice(1).toLowerCase());
    const theme = link.get("ui.theme") ?? others.theme;
    prefer({ theme, speed: link.get("ui.speed") ?? others.speed });
  };
  addEventListener("hashchange", () => follow(preferences));
  follow(carriedPreferences());
}

function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    // A frame keeps the preferences that its author set.
    return parent === window ? use(sessionStorage) : undefined;
  } catch {
    return undefined;
  }
}
