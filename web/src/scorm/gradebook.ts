/** Keeps what the pages write, sends it to the course system, and says how that went. */

import { solvedText } from "../challenges/progress";
import type { PackagedChallenge } from "../generated";
import { Signal } from "../ui/signal";
import type { Shelf } from "../ui/storage";
import type { Lms } from "./lms";
import { type Packed, SuspendData } from "./suspend-data";

/** A commit stops the page until the server answers, so typing does not cause one at each key. */
const PAUSE_MS = 2000;
const RETRY_MS = 20_000;

export class Gradebook implements Shelf {
  readonly changed = new Signal();
  /** Whether the last commit failed. */
  hasFailed = false;
  private readonly data: SuspendData;
  private readonly name: string;
  private isConnected: boolean;
  private packed: Packed;
  private timer?: number;

  constructor(
    private readonly challenges: PackagedChallenge[],
    private readonly lms: Lms | undefined,
    private readonly bookmark: () => string,
  ) {
    this.data = new SuspendData(challenges, lms?.saved ?? "");
    this.name = lms?.learnerName ?? "";
    this.isConnected = lms?.givesCredit ?? false;
    const progress = this.data.openProgress();
    progress.rename(this.name);
    progress.identify(lms?.get("cmi.core.student_id") ?? "");
    this.packed = this.data.pack();
  }

  entries(): Iterable<[string, string]> {
    return this.data.texts;
  }

  write(key: string, text: string | null): boolean {
    const before = this.packed.solved.length;
    this.data.write(key, text);
    this.packed = this.data.pack();
    if (this.packed.solved.length === before) this.saveSoon();
    else this.save();
    return this.isConnected && !this.packed.left.keys.includes(key);
  }

  saveSoon(delay = PAUSE_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  save(): void {
    clearTimeout(this.timer);
    this.hasFailed = this.isConnected && !this.lms?.commit(this.values());
    if (this.hasFailed) this.saveSoon(RETRY_MS);
    this.changed.emit();
  }

  finish(): void {
    this.save();
    this.isConnected = false;
    this.lms?.finish();
  }

  /** Who this is, and their mark. */
  get standing(): string {
    const { solved, all } = this.marks;
    return [this.name, all > 0 && solvedText(solved, all)].filter(Boolean).join(" · ");
  }

  /** What is not being saved, if anything. */
  get problem(): string {
    const notSaved = "Your marks are not being saved.";
    const advice = "Download a hand-in under Challenges before you leave.";
    if (!this.lms) return `${notSaved} No course system answered. ${advice}`;
    if (!this.isConnected) return `${notSaved} This is a preview or a review.`;
    if (this.hasFailed) return `${notSaved} The course system did not take them. ${advice}`;
    const { solutions, keys, tries } = this.packed.left;
    const others = solutions.length > 1 ? ` and ${solutions.length - 1} more` : "";
    const lost = [
      solutions[0] && `your answer to “${solutions.at(-1)?.title}”${others}`,
      keys[0] && "the code that you are writing",
      tries && "some earlier tries",
    ].filter(Boolean);
    if (lost.length === 0) return "";
    const noRoom = `Your marks are saved, but there is no room for ${lost.join(", or for ")}.`;
    return `${noRoom} Download what you want to keep.`;
  }

  private get marks(): { solved: number; all: number } {
    const count = (some: PackagedChallenge[]) => some.filter(({ isMarked }) => isMarked).length;
    return { solved: count(this.packed.solved), all: count(this.challenges) };
  }

  private values(): Record<string, string> {
    const { solved, all } = this.marks;
    const score = {
      "cmi.core.score.min": "0",
      "cmi.core.score.max": "100",
      "cmi.core.score.raw": String(Math.round((10_000 * solved) / all) / 100),
    };
    return {
      // Without a status, leaving would complete the course, which then opens only for review.
      "cmi.core.lesson_status": solved > 0 && solved === all ? "completed" : "incomplete",
      "cmi.core.exit": "suspend",
      "cmi.core.lesson_location": this.bookmark(),
      "cmi.suspend_data": this.packed.text,
      // To have looked is not to have a mark of 0.
      ...(solved > 0 ? score : {}),
    };
  }
}
