/**
 * The learner's answers in all labs.
 *
 * Two tabs cannot read, change and write one key safely. So each answer has a key of its own, and
 * a solution has another key than a miss: a write from a stale read loses no solution.
 *
 *   /2/name, /2/student-id              as typed
 *   /2/STANDING/LAB/CHALLENGE           an Entry, without its standing
 *   /2/tries/LAB/CHALLENGE/BEGAN        a Tries
 *   /2/draft/LAB/CHALLENGE              the code in a challenge's editor, as typed
 */

import type { Body } from "../engine";
import type { Tries } from "../generated";
import { Signal } from "../ui/signal";
import { parseObject, Store } from "../ui/storage";

/** A prediction, a schedule, the free settings, or code. */
export type Answer = Body<"challenge.judge">["answer"];

/** An answer that came from elsewhere is "unjudged" until this site has judged it. */
export type Standing = "solved" | "missed" | "unjudged";

export interface Entry {
  lab: string;
  challenge: string;
  edition: string;
  /** This is null for a solution that a course system had no room for. */
  answer: Answer | null;
  standing: Standing;
}

/** Version 1 kept everything under the bare prefix. It is read, and never written. */
const VERSION_1 = "";
const NAME = "/2/name";
const STUDENT_ID = "/2/student-id";
export const DRAFT = "/2/draft/";

export const PROGRESS_PREFIX = "statelab.progress";

/** Where progress is kept, as texts by key. */
export interface ProgressStore {
  /** False once something could not be saved. */
  readonly isKept: boolean;
  /** Says that the texts, or `isKept`, may have changed by other means than `write`. */
  readonly changed: Signal;
  read(): Map<string, string>;
  /** Stores a text. Null removes the key. */
  write(key: string, text: string | null): void;
}

function openProgressStore(): ProgressStore {
  const changed = new Signal();
  // Another tab may solve something, and Back may bring this page out of the browser's cache.
  for (const event of ["storage", "pageshow"]) addEventListener(event, () => changed.emit());
  return Object.assign(new Store(PROGRESS_PREFIX), { changed });
}

export class Progress {
  readonly changed = new Signal();
  name = "";
  studentId = "";
  /** The tries, the earliest first. A challenge that was begun on two devices has two. */
  tries: Tries[] = [];
  /** The code in each challenge's editor, by "lab/challenge". */
  drafts = new Map<string, string>();
  private entries: Entry[] = [];

  constructor(private readonly store = openProgressStore()) {
    store.changed.on(() => this.load());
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
  solution(lab: string, challenge: string, edition: string): Answer | null | undefined {
    const key = storageKey({ lab, challenge, standing: "solved" });
    // An edition ends with the editions that it revises.
    const counts = (e: Entry) => Boolean(e.edition) && edition.endsWith(e.edition);
    return this.entries.find((e) => storageKey(e) === key && counts(e))?.answer;
  }

  /** Records an answer that the learner has just given, and counts it until one is right. */
  attempt(entry: Entry & { answer: Answer }): void {
    const challenge = keyOf(entry);
    const tries = this.tries.filter((each) => each.challenge === challenge);
    const earlier = this.entries.filter(
      (e) => keyOf(e) === challenge && (e.edition === entry.edition || e.standing === "unjudged"),
    );
    const isSettled = ({ standing, answer }: Entry) =>
      standing === "solved" || JSON.stringify(answer) === JSON.stringify(entry.answer);
    const latest = tries.at(-1);
    if (earlier.length === 0) {
      for (const outdated of tries) this.store.write(triesKey(outdated), null);
      this.writeTries({ challenge, began: Date.now(), first: entry.answer, count: 1 });
    } else if (latest && !earlier.some(isSettled)) {
      // Without `latest`, the earlier answer is from version 1, and the first one is not known.
      this.writeTries({ ...latest, count: latest.count + 1 });
    }
    this.record(entry);
  }

  /** Adds tries from elsewhere. To add the same ones again changes nothing. */
  addTries(all: unknown[]): void {
    for (const tries of all.filter(isTries)) {
      const known = this.tries.find((each) => triesKey(each) === triesKey(tries));
      if (tries.count > (known?.count ?? 0)) this.writeTries(tries);
    }
    this.load();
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

  /** Stores a draft. Null removes it. */
  keepDraft(key: string, code: string | null): void {
    this.store.write(DRAFT + key, code);
    this.load();
  }

  rename(name: string): void {
    this.store.write(NAME, name);
    this.load();
  }

  identify(studentId: string): void {
    this.store.write(STUDENT_ID, studentId);
    this.load();
  }

  /** Removes all progress, and returns a function that restores it. */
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

  private writeTries(tries: Tries): void {
    this.store.write(triesKey(tries), JSON.stringify(tries));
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
    this.tries = [...texts.values()]
      .map((text): unknown => parseObject(text))
      .filter(isTries)
      .sort((one, other) => one.began - other.began);
    const drafts = [...texts].filter(([key]) => key.startsWith(DRAFT));
    this.drafts = new Map(drafts.map(([key, code]) => [key.slice(DRAFT.length), code]));
    this.name = texts.get(NAME) ?? old.name;
    this.studentId = texts.get(STUDENT_ID) ?? "";
    this.changed.emit();
  }
}

export function keyOf({ lab, challenge }: Pick<Entry, "lab" | "challenge">): string {
  return `${lab}/${challenge}`;
}

function storageKey(entry: Pick<Entry, "lab" | "challenge" | "standing">): string {
  return `/2/${entry.standing}/${keyOf(entry)}`;
}

function triesKey({ challenge, began }: Tries): string {
  return `/2/tries/${challenge}/${began}`;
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

function isTries(value: unknown): value is Tries {
  const { challenge, began, first, count = 0 } = (value ?? {}) as Partial<Tries>;
  const isCounted = [began, count].every(Number.isSafeInteger) && count > 0;
  return typeof challenge === "string" && first !== undefined && isCounted;
}

export function solvedText(solved: number, all: number): string {
  return `${solved} of ${all} challenge${all === 1 ? "" : "s"} solved`;
}
