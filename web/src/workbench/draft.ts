/** The learner's work in an editor: kept as it is typed, downloaded, set aside and brought back. */

import { find, setAvailable } from "../ui/dom";
import { save } from "../ui/save";
import { Signal } from "../ui/signal";
import { parseObject, Store } from "../ui/storage";
import type { Editor } from "./editor";

const PREFIX = "statelab.workbench.v1.";

export interface Work {
  /** Of its download, without ".py". */
  name: string;
  code: string;
  /** The code as it was given. Reset goes back to this. */
  original: string;
}

export class Draft {
  /** The code, or what is set aside, has changed. */
  readonly changed = new Signal();
  /** Other code has taken the editor's place, by a choice made on this page. */
  readonly exchanged = new Signal();
  /** Work that other code has replaced, newest first. */
  aside: Work[] = [];

  private readonly store = new Store(PREFIX);
  private readonly starter: Work;
  private given: Work;
  private loading = false;
  /** Whether leaving the page would lose work. */
  private atRisk = false;

  constructor(
    private readonly root: HTMLElement,
    private readonly editor: Editor,
    private readonly key: string,
    name: string,
  ) {
    this.given = this.starter = { name, code: editor.code, original: editor.code };
    const [reset, restore] = [find(root, "[data-reset]"), find(root, "[data-restore]")];
    this.load();
    // Without this, a tab left open would overwrite what was written in another.
    addEventListener("storage", (event) => event.key === PREFIX + key && this.load());
    addEventListener("beforeunload", (event) => this.atRisk && event.preventDefault());
    editor.changed.on(() => this.loading || this.keep());
    reset.onclick = () => this.open(this.work.name, this.work.original);
    restore.onclick = () => {
      this.bringBack(0);
      if (restore.hidden) reset.focus();
    };
    find(root, "[data-download]").onclick = () => {
      save(`${this.work.name}.py`, editor.code);
      this.atRisk = false;
    };
  }

  get work(): Work {
    return { ...this.given, code: this.editor.code };
  }

  /** Shows other code. Returns whether the learner's own was set aside for it. */
  open(name: string, text: string): boolean {
    const code = text.replace(/\r\n?/g, "\n");
    if (code === this.editor.code) return false;
    const own = this.own();
    this.exchange({ name, code, original: code }, [...own, ...this.aside]);
    return own.length > 0;
  }

  /** The work in the editor goes last, so that pressing the button again reaches all of it. */
  bringBack(index: number): void {
    const work = this.aside[index];
    if (work) this.exchange(work, [...this.aside, ...this.own()]);
  }

  /** The editor's code, if the learner wrote any of it. */
  private own(): Work[] {
    const { work } = this;
    return work.code.trim() && work.code !== work.original ? [work] : [];
  }

  private exchange(work: Work, aside: Work[]): void {
    const others = new Map(aside.map((other) => [other.code, other]));
    // The same text may be given by a link, and it is still the learner's.
    const same = others.get(work.code);
    others.delete(work.code);
    this.show(same ?? work, [...others.values()]);
    this.keep();
    this.exchanged.emit();
  }

  private show(work: Work, aside: Work[]): void {
    [this.given, this.aside, this.loading] = [work, aside, true];
    this.editor.code = work.code;
    this.loading = false;
  }

  private load(): void {
    const stored = parseObject(this.store.read().get(this.key));
    // The first release set aside one text, as `replaced`.
    const aside = Array.isArray(stored.aside) ? stored.aside : [{ code: stored.replaced }];
    const [work] = this.readWork(stored);
    if (work) this.show(work, aside.flatMap(this.readWork));
    this.showButtons();
  }

  private readonly readWork = (stored: Record<string, unknown> | null): Work[] => {
    const { name = this.starter.name, code, original = this.starter.code } = stored ?? {};
    const work = { name, code, original };
    return Object.values(work).every((text) => typeof text === "string") ? [work as Work] : [];
  };

  private keep(): void {
    // The starter is left out, so that Reset gives the site's current one.
    const stored = ({ original, ...rest }: Work) =>
      original === this.starter.code ? rest : { ...rest, original };
    const text = JSON.stringify({ ...stored(this.work), aside: this.aside.map(stored) });
    const kept = this.store.write(this.key, text);
    this.atRisk = !kept && this.own().length + this.aside.length > 0;
    find(this.root, "[data-unsaved]").hidden = !this.atRisk;
    this.showButtons();
  }

  private showButtons(): void {
    setAvailable(find(this.root, "[data-reset]"), this.editor.code !== this.given.original);
    find(this.root, "[data-restore]").hidden = this.aside.length === 0;
    this.changed.emit();
  }
}
