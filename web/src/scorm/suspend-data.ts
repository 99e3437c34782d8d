/**
 * A learner's work, in the 4,096 characters that SCORM 1.2 keeps.
 *
 * First comes the code of each solved challenge, and the build makes sure that all can fit. Then
 * comes a JSON list: one digit that tells a commit from the one before it, and as many rows as
 * there is room for, the most valuable first.
 */

import { type Answer, DRAFT, keyOf, PROGRESS_PREFIX, Progress } from "../challenges/progress";
import type { PackagedChallenge, Tries } from "../generated";
import { Signal } from "../ui/signal";
import { Store } from "../ui/storage";

const ROOM = 4096;

/** A solution, a miss, the tries, or a text that is kept as it is, such as an editor's code. */
type Row =
  | ["s" | "m", code: string, answer: Answer | null]
  | ["t", code: string, began: number, first: Tries["first"], count: number]
  | ["k", key: string, text: string];

export interface Packed {
  text: string;
  solved: PackagedChallenge[];
  /**
   * The work that did not fit: the challenges whose solutions were left out, the keys of other
   * texts, and earlier tries.
   */
  left: { solutions: PackagedChallenge[]; keys: string[]; tries: boolean };
}

export class SuspendData {
  /** What the pages would otherwise keep in the browser. */
  readonly texts = new Map<string, string>();
  /** Rows about challenges that this package lacks. A later one may have them again. */
  private readonly unknown: Row[] = [];
  /** The last version of each row that fitted, by the row's id. */
  private fitted: Map<string, string>;

  constructor(
    private readonly challenges: PackagedChallenge[],
    saved: string,
  ) {
    const [, codes = "", list = ""] = /^([\w-]*)(.*)/.exec(saved) ?? [];
    const rows = readRows(list);
    this.fitted = new Map(rows.map((row) => [idOf(row), inAscii(row)]));
    for (const code of codes.match(/.{6}/g) ?? []) {
      if (!rows.some((row) => row[0] === "s" && row[1] === code)) rows.push(["s", code, null]);
    }
    const progress = this.openProgress();
    for (const row of rows) this.restore(row, progress);
  }

  openProgress(): Progress {
    const store = new Store(PROGRESS_PREFIX, () => ({
      entries: () => this.texts,
      write: (key, text) => this.write(key, text),
    }));
    return new Progress(Object.assign(store, { changed: new Signal() }));
  }

  write(key: string, text: string | null): true {
    if (text === null) this.texts.delete(key);
    else this.texts.set(key, text);
    return true;
  }

  pack(commits = 0): Packed {
    const progress = this.openProgress();
    const solutionOf = (c: PackagedChallenge) => progress.solution(c.lab, c.challenge, c.edition);
    const solved = this.challenges.filter((challenge) => solutionOf(challenge) !== undefined);
    const codes = solved.map(({ code }) => code).join("");
    const isCode = (key: string) =>
      !key.startsWith(PROGRESS_PREFIX) || key.startsWith(PROGRESS_PREFIX + DRAFT);
    const solutions = solved
      .map((challenge): Row => ["s", challenge.code, solutionOf(challenge) ?? null])
      .filter((row) => row[2] !== null)
      .sort((one, other) => inAscii(one).length - inAscii(other).length);
    const drafts = [...this.texts]
      .filter(([key]) => isCode(key))
      .map(([key, text]): Row => ["k", key, text]);
    const tries = this.triesIn(progress);

    const room = ROOM - codes.length - "[0]".length;
    const written = this.fill(room, [solutions, drafts, tries, this.unknown]);
    const namesLeft = (rows: Row[]) =>
      rows.filter((row) => written.get(idOf(row)) !== inAscii(row)).map((row) => row[1]);
    const codesLeft = namesLeft(solutions);
    return {
      text: `${codes}[${[commits % 10, ...written.values()].join()}]`,
      solved,
      left: {
        solutions: solved.filter(({ code }) => codesLeft.includes(code)),
        keys: namesLeft(drafts),
        tries: namesLeft(tries).length > 0,
      },
    };
  }

  /**
   * The rows that fit, as text by id. Earlier groups have priority. Within a group, a row that
   * fitted before keeps its space: if it has grown too long, it stays at its last version that
   * fitted.
   */
  private fill(room: number, groups: Row[][]): Map<string, string> {
    const written = new Map<string, string>();
    const put = (id: string, text: string) => {
      const needed = text.length - (written.get(id)?.length ?? -",".length);
      if (needed > room) return;
      room -= needed;
      written.set(id, text);
    };
    const stillWanted = new Map<string, string>();
    for (const rows of groups) {
      for (const row of rows) {
        const [id, text] = [idOf(row), inAscii(row)];
        const earlier = this.fitted.get(id);
        if (earlier === undefined) continue;
        stillWanted.set(id, earlier);
        put(id, text.length < earlier.length ? text : earlier);
      }
      for (const row of rows) put(idOf(row), inAscii(row));
    }
    this.fitted = new Map([...stillWanted, ...written]);
    return written;
  }

  private triesIn({ answers, tries }: Progress): Row[] {
    const misses = this.challenges.flatMap((known) =>
      answers
        .filter((entry) => entry.standing === "missed" && keyOf(entry) === keyOf(known))
        .map(({ answer }): Row => ["m", known.code, answer]),
    );
    const counts = this.challenges.flatMap((known) =>
      tries
        .filter(({ challenge }) => challenge === keyOf(known))
        .map(({ began, first, count }): Row => ["t", known.code, began, first, count]),
    );
    return [...misses, ...counts];
  }

  private restore(row: Row, progress: Progress): void {
    const known = this.challenges.find(({ code }) => code === row[1]);
    if (row[0] === "k") this.write(row[1], row[2]);
    else if (!known) this.unknown.push(row);
    else if (row[0] === "t") {
      const [, , began, first, count] = row;
      progress.addTries([{ challenge: keyOf(known), began, first, count }]);
    } else {
      const { lab, challenge, edition } = known;
      const standing = row[0] === "s" ? "solved" : "missed";
      progress.record({ lab, challenge, edition, answer: row[2], standing });
    }
  }
}

/** Two versions of one row have the same id. */
function idOf(row: Row): string {
  return row.slice(0, row[0] === "t" ? 3 : 2).join();
}

/** If a course system has damaged the list, the codes before it still count. */
function readRows(list: string): Row[] {
  try {
    return JSON.parse(list).filter(Array.isArray);
  } catch {
    return [];
  }
}

/** SCORM 1.2 promises to keep only ASCII characters. */
function inAscii(value: unknown): string {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/g, escaped);
}
