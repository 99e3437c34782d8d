/** Tabs, as the ARIA practices describe them. Each tab has a `data-tab` name. */

import { find, findAll } from "./dom";
import { Signal } from "./signal";

export class Tabs {
  readonly changed = new Signal<string>();
  /** The reader has picked a tab. */
  readonly picked = new Signal<string>();
  current = "";
  private readonly tabs: HTMLElement[];

  constructor(
    private readonly list: HTMLElement,
    first: string,
  ) {
    this.tabs = findAll(list, "[role=tab]");
    for (const tab of this.tabs) {
      tab.onclick = () => {
        this.select(tab.dataset.tab ?? "");
        this.picked.emit(this.current);
      };
    }
    list.onkeydown = (event) => this.navigate(event);
    this.select(first);
  }

  get names(): string[] {
    return this.tabs.map((tab) => tab.dataset.tab ?? "");
  }

  select(name: string): void {
    if (name === this.current) return;
    this.current = name;
    for (const tab of this.tabs) {
      const selected = tab.dataset.tab === name;
      tab.setAttribute("aria-selected", String(selected));
      tab.tabIndex = selected ? 0 : -1;
      find(document, `#${tab.getAttribute("aria-controls")}`).hidden = !selected;
    }
    this.changed.emit(name);
  }

  /** Whether a tab is on offer at all. */
  offer(name: string, offered: boolean): void {
    const tab = this.list.querySelector<HTMLElement>(`[data-tab=${name}]`);
    if (tab) tab.hidden = !offered;
  }

  private navigate(event: KeyboardEvent): void {
    const offered = this.tabs.filter((tab) => !tab.hidden);
    const here = offered.findIndex((tab) => tab.dataset.tab === this.current);
    const targets = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const tab = offered.at(targets[event.key as keyof typeof targets] % offered.length);
    tab?.click();
    tab?.focus();
  }
}
