/**
 * The learner's work in the editor: saved as it is typed, set aside, and brought back.
 *
 * Each address has a record of its own: "playground", "cell" or "lab.ID". A record holds the work
 * that was typed last, and the work that is set aside. Tabs share the records, but a tab never
 * changes another tab's editor. When one saves, what another had saved is set aside.
 */

import type { Editor } from "../code/editor";
import type { ExampleProgram, Starter } from "../generated";
import { readData } from "../ui/dom";
import { Signal } from "../ui/signal";
import { parseObject, Store, storageOfThisTab } from "../ui/storage";

const PREFIX = "statelab.workbench.v1.";
export const MAIN = "playground";

export const EXAMPLES = readData<[ExampleProgram, ...ExampleProgram[]]>("examples");
const [OPENING_EXAMPLE] = EXAMPLES;
/** What each record opens with until something is saved in it. */
export const STARTERS = new Map(Object.entries(readData<Record<string, Starter>>("starters")));

export interface Work {
  /** The name of the work's download, without ".py". */
  name: string;
  code: string;
  /** The code as it was given. Reset goes back to this. */
  original: string;
}

export class Draft {
  /** The code, or the work that is set aside, has changed. */
  readonly changed = new Signal();
  /** Other work has taken the editor's place. */
  readonly exchanged = new Signal();
  /** The record that the editor's work belongs to. */
  key = MAIN;
  /** Whether leaving the page would lose work, because storage has refused it. */
  isAtRisk = false;

  private readonly shared = new Store(PREFIX);
  /** Lets a reload find this tab's own work, even if another tab has saved since. */
  private readonly thisTab = new Store(PREFIX, storageOfThisTab);
  /** The work as this tab last loaded or saved it. */
  private saved = this.lastWork();

  constructor(private readonly editor: Editor) {
    editor.code = this.saved.code;
    editor.changed.on(() => {
      if (editor.code === this.saved.code) return;
      this.save(this.work);
      this.changed.emit();
    });
    addEventListener("storage", () => this.changed.emit());
  }

  get work(): Work {
    return { ...this.saved, code: this.editor.code };
  }

  /** The learner's other work in this record, newest first. */
  get aside(): Work[] {
    const others = workIn(this.shared.read(), this.key).filter(isOwn);
    return others.filter(({ code }) => code !== this.saved.code);
  }

  /** The other records that hold work of the learner's, each with its newest. */
  get elsewhere(): [string, Work][] {
    const keys = [MAIN, ...STARTERS.keys()].filter((key) => key !== this.key);
    const records = this.shared.read();
    return keys.flatMap((key) => {
      const work = workIn(records, key).find(isOwn);
      return work ? [[key, work] as [string, Work]] : [];
    });
  }

  /** Shows the work of another record. */
  turnTo(key: string): void {
    if (key === this.key) return;
    this.key = key;
    this.saved = this.lastWork();
    this.editor.code = this.saved.code;
    this.changed.emit();
    this.exchanged.emit();
  }

  /** Shows other code. Returns whether the learner's own was set aside for it. */
  open(name: string, text: string): boolean {
    const code = text.replace(/\r\n?/g, "\n");
    const { work, aside } = this;
    if (code === work.code) return false;
    // A link may give the very text that the learner wrote, and it is still theirs.
    const given = aside.find((other) => other.code === code) ?? { name, code, original: code };
    this.exchange(given, [work, ...aside]);
    return isOwn(work);
  }

  /** The editor's work goes last, so that bringing back the first again reaches all in turn. */
  bringBack(index: number): void {
    const { work, aside } = this;
    if (aside[index]) this.exchange(aside[index], [...aside, work]);
  }

  private exchange(work: Work, aside: Work[]): void {
    this.save(work, aside);
    this.editor.code = work.code;
    this.changed.emit();
    this.exchanged.emit();
  }

  private save(work: Work, aside = this.aside): void {
    const { key } = this;
    const others = new Map(aside.filter(isOwn).map((other) => [other.code, other]));
    others.delete(work.code);
    // An original that the site gives is left out, so that Reset gives the site's current one.
    const brief = ({ original, ...rest }: Work) =>
      original === originalOf(rest.name, key) ? rest : { ...rest, original };
    const record = { ...brief(work), aside: [...others.values()].map(brief) };
    this.saved = work;
    this.thisTab.write(key, JSON.stringify(brief(work)));
    const isKept = this.shared.write(key, JSON.stringify(record));
    this.isAtRisk = !isKept && (isOwn(work) || others.size > 0);
  }

  private lastWork(): Work {
    const { key } = this;
    const { name, code } = STARTERS.get(key) ?? OPENING_EXAMPLE;
    const [last] = [this.thisTab, this.shared].flatMap((store) => workIn(store.read(), key));
    return last ?? { name, code, original: code };
  }
}

/** The work in one record: what was typed last, and then what is set aside. */
function workIn(records: Map<string, string>, key: string): Work[] {
  const record = parseObject(records.get(key));
  // The first release set aside one text, as `replaced`, and gave its work no name.
  const aside = Array.isArray(record.aside) ? record.aside : [{ code: record.replaced }];
  const unnamed = key.replace(/^lab\.(.*)/, "$1_policy");
  return [record, ...aside].flatMap((fields) => {
    const { name = unnamed, code, original = originalOf(name, key) } = fields ?? {};
    const work = { name, code, original };
    return Object.values(work).every((text) => typeof text === "string") ? [work] : [];
  });
}

/** Whether the learner wrote any of this code. */
function isOwn({ code, original }: Work): boolean {
  return code.trim() !== "" && code !== original;
}

function originalOf(name: string, key: string): string {
  const example = EXAMPLES.find((other) => other.name === name);
  return (STARTERS.get(key) ?? example ?? OPENING_EXAMPLE).code;
}
