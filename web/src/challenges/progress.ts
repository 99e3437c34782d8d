/**
 * The learner's answers in all labs.
 *
 * Two tabs cannot read, change and write one key safely. So each answer has a key of its own, and
 * a solution has another key than a miss: no write depends on an earlier read.
 */

import type { Body } from "../engine";
import { Signal } from "../ui/signal";
import { parseObject, Store } from "../ui/storage";

/** A prediction, a schedule, or the free settings. */
export type Answer = Body<"judge">["answer"];

/** An answer that came from elsewhere is "unjudged" until this site has judged it. */
export type Standing = "solved" | "missed" | "unjudged";

export interface Entry {
  lab: string;
  challenge: string;
  edition: string;
  answer: Answer;
  standing: Standing;
}

/** Version 1 kept everything under the bare prefix. It is read, and never written. */
const VERSION_1 = "";
const NAME = "/2/name";

export class Progress {
  readonly changed = new Signal();
  name = "";
  private entries: Entry[] = [];
  private readonly store = new Store("statelab.progress");

  constructor() {
    // Another tab may solve something, and Back may bring this page out of the browser's cache.
    for (const event of ["storage", "pageshow"]) addEventListener(event, () => this.load());
    this.load();
  }

  get isKept(): boolean {
    return this.store.isKept;
  }

  get unjudged(): Entry[] {
    return this.entries.filter((entry) => entry.standing === "unjudged");
  }

  /** For each challenge that was tried, the answer that solved it, or else the latest. */
  get answers(): Entry[] {
    const best = new Map<string, Entry>();
    for (const entry of this.entries) {
      const rival = best.get(keyOf(entry));
      if (rival?.standing !== "solved") best.set(keyOf(entry), entry);
    }
    return [...best.values()];
  }

  /** The answer that solved this edition of a challenge, if one has. */
  solution(lab: string, challenge: string, edition: string): Answer | undefined {
    const key = storageKey({ lab, challenge, standing: "solved" });
    return this.entries.find((e) => storageKey(e) === key && e.edition === edition)?.answer;
  }

  record(entry: Entry): void {
    const { standing, ...stored } = entry;
    this.store.write(storageKey(entry), JSON.stringify(stored));
    if (standing === "solved") this.remove({ ...entry, standing: "missed" });
    else this.load();
  }

  remove(entry: Entry): void {
    this.store.write(storageKey(entry), null);
    this.load();
  }

  rename(name: string): void {
    this.store.write(NAME, name);
    this.load();
  }

  /** Returns a function that brings it all back. */
  clear(): () => void {
    const cleared = this.store.read();
    for (const key of cleared.keys()) this.store.write(key, null);
    this.load();
    return () => {
      const newer = this.store.read();
      for (const [key, text] of cleared) if (!newer.has(key)) this.store.write(key, text);
      this.load();
    };
  }

  private load(): void {
    const texts = this.store.read();
    const old = readVersion1(texts.get(VERSION_1));
    const byKey = new Map(old.entries.map((entry) => [storageKey(entry), entry]));
    for (const [key, text] of texts) {
      const entry = { ...parseObject(text), standing: key.split("/")[2] };
      if (isEntry(entry) && key === storageKey(entry)) byKey.set(key, entry);
    }
    const order = ["solved", "missed", "unjudged"];
    this.entries = [...byKey]
      .sort(([one], [other]) => one.localeCompare(other))
      .map(([, entry]) => entry)
      .sort((one, other) => order.indexOf(one.standing) - order.indexOf(other.standing));
    this.name = texts.get(NAME) ?? old.name;
    this.changed.emit();
  }
}

export function keyOf({ lab, challenge }: Pick<Entry, "lab" | "challenge">): string {
  return `${lab}/${challenge}`;
}

function storageKey(entry: Pick<Entry, "lab" | "challenge" | "standing">): string {
  return `/2/${entry.standing}/${keyOf(entry)}`;
}

function readVersion1(text = ""): { name: string; entries: Entry[] } {
  const { name, entries } = parseObject(text);
  const all: ({ solved?: unknown } | null)[] = Array.isArray(entries) ? entries : [];
  const read = all.map((entry) => ({ ...entry, standing: entry?.solved ? "solved" : "missed" }));
  return {
    name: typeof name === "string" ? name : "",
    entries: (read as object[]).filter(isEntry),
  };
}

function isEntry(entry: object): entry is Entry {
  const { lab, challenge, answer } = entry as Partial<Entry>;
  return typeof lab === "string" && typeof challenge === "string" && answer !== undefined;
}

export function solvedText(solved: number, all: number): string {
  return `${solved} of ${all} challenge${all === 1 ? "" : "s"} solved`;
}
