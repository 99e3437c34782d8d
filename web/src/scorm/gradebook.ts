/** Keeps what the pages write, sends it to the course system, and reports whether it was saved. */

import { solvedText } from "../challenges/progress";
import type { PackagedChallenge } from "../generated";
import { Signal } from "../ui/signal";
import type { TextStorage } from "../ui/storage";
import type { Lms } from "./lms";
import { type Packed, SuspendData } from "./suspend-data";

/** A commit stops the page until the server answers, so typing does not cause one at each key. */
const PAUSE_MS = 2000;
const RETRY_MS = 20_000;

/** What one window of the course tells the others. A null text removes its key. */
interface News {
  texts: [key: string, text: string | null][];
  /** The window has just opened, and these are the texts that the course system gave it. */
  isGreeting?: boolean;
}

export class Gradebook implements TextStorage {
  readonly changed = new Signal();
  /** Another window has changed the text under this key. */
  readonly changedElsewhere = new Signal<string>();
  status: "saving" | "saved" | "failed" = "saving";
  private readonly data: SuspendData;
  private readonly name: string;
  private readonly mode: Lms["mode"] | undefined;
  /** Each window saves all of the learner's work, so each must know what the others have done. */
  private readonly windows?: BroadcastChannel;
  private isConnected: boolean;
  private packed: Packed;
  private commits = 0;
  private timer?: number;

  constructor(
    private readonly challenges: PackagedChallenge[],
    private readonly lms: Lms | undefined,
    private readonly bookmark: () => string,
  ) {
    const studentId = lms?.get("cmi.core.student_id") ?? "";
    this.data = new SuspendData(challenges, lms?.saved ?? "");
    this.name = lms?.learnerName ?? "";
    this.mode = lms?.mode;
    this.isConnected = this.mode === "normal";
    const progress = this.data.openProgress();
    progress.rename(this.name);
    progress.identify(studentId);
    this.packed = this.data.pack();
    if (!this.isConnected) return;
    this.windows = new BroadcastChannel(JSON.stringify([location.pathname, studentId, this.name]));
    this.windows.onmessage = ({ data }) => this.hear(data);
    this.tell({ texts: [...this.data.texts], isGreeting: true });
  }

  entries(): Iterable<[string, string]> {
    return this.data.texts;
  }

  write(key: string, text: string | null): boolean {
    this.tell({ texts: [[key, text]] });
    this.keep([[key, text]]);
    return this.isConnected && !this.packed.left.keys.includes(key);
  }

  saveSoon(delay = PAUSE_MS): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), delay);
  }

  async save(): Promise<void> {
    clearTimeout(this.timer);
    if (!this.lms || !this.isConnected) return this.changed.emit();
    const [commit, packed] = [++this.commits, this.packed];
    const isSaved = await this.lms.commit(this.values(), this.data.pack(commit).text);
    if (commit !== this.commits) return;
    if (isSaved) this.status = packed === this.packed ? "saved" : "saving";
    else {
      this.status = "failed";
      this.saveSoon(RETRY_MS);
    }
    this.changed.emit();
  }

  finish(): void {
    this.save();
    this.isConnected = false;
    this.lms?.finish();
  }

  private keep(texts: News["texts"]): void {
    const solvedBefore = this.packed.solved.length;
    for (const [key, text] of texts) this.data.write(key, text);
    this.packed = this.data.pack();
    if (this.status === "saved") this.status = "saving";
    this.changed.emit();
    if (this.packed.solved.length === solvedBefore) this.saveSoon();
    else this.save();
  }

  private tell(news: News): void {
    this.windows?.postMessage(news);
  }

  private hear({ texts, isGreeting }: News): void {
    // An open window's texts are newer than those that the course system gave to a new one.
    const newer = isGreeting ? texts.filter(([key]) => !this.data.texts.has(key)) : texts;
    this.keep(newer);
    if (isGreeting) this.tell({ texts: [...this.data.texts] });
    for (const [key] of newer) this.changedElsewhere.emit(key);
  }

  /** A line that gives the learner's name and mark. */
  get standing(): string {
    const { solved, all } = this.marks;
    return [this.name, all > 0 && solvedText(solved, all)].filter(Boolean).join(" · ");
  }

  /** What is not being saved, if anything. */
  get problem(): string {
    const notSaved = "Your marks are not being saved.";
    const advice = "Download a hand-in under Challenges before you leave.";
    if (!this.lms) return `${notSaved} No course system answered. ${advice}`;
    if (this.mode === "preview") return `${notSaved} This is a preview.`;
    if (this.mode === "review")
      return "This is a review. Your mark stays, and new work is not saved.";
    if (this.status === "failed")
      return `${notSaved} The course system did not get them. ${advice}`;
    const { solutions, keys, tries } = this.packed.left;
    const others = solutions.length > 1 ? ` and ${solutions.length - 1} more` : "";
    const lost = [
      solutions[0] && `your answer to “${solutions.at(-1)?.title}”${others}`,
      keys[0] && "your latest code",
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
      // A learner who has only looked gets no mark, and not a mark of 0.
      ...(solved > 0 ? score : {}),
    };
  }
}
