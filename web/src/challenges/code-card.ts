/** A challenge whose answer is code. It runs only at the learner's word, in a worker of its own. */

import { Stopped } from "../engine";
import type { ChallengeData, TrialResults } from "../generated";
import type { LabPage } from "../lab/page";
import { find, findAll } from "../ui/dom";
import { offer } from "../ui/notices";
import { newEngine } from "../ui/python";
import { Card } from "./card";
import { CodeEditor } from "./code-editor";
import { type Entry, keyOf } from "./progress";
import { TrialList } from "./trial-list";
import "./code-card.css";

/** Once Python is ready. `statelab grade` allows more, so what passes here passes there. */
const SECONDS = 20;

export class CodeCard extends Card {
  private readonly key = keyOf({ lab: this.page.config.lab, challenge: this.id });
  private readonly engine = newEngine("code_challenge.warm");
  private readonly editor = new CodeEditor(this.part(".editor"));
  private readonly trials = new TrialList(this.element, (line) => this.mark(line));
  private readonly starter = this.editor.area.defaultValue;
  /** The lines of the fixed code above the editor's. */
  private readonly above = this.part(".fixed .lines").children.length;
  private isChecking = false;
  private timer?: number;

  constructor(challenge: ChallengeData, page: LabPage) {
    super(challenge, page);
    const { editor, engine } = this;
    editor.edited.on(() => this.keep());
    // By the time that the learner has typed, Python is ready.
    editor.area.onfocus = () => engine.status === "idle" && engine.start();
    this.part(".editor").onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.check();
    };
    engine.changed.on(() => this.isChecking && this.wait());
    this.part("[data-imported] button").onclick = () => {
      this.exchangeFor(String(this.imported?.answer));
      editor.area.focus();
    };
    page.progress.changed.on(() => this.follow());
    this.follow();
    this.showEdit();
  }

  async begin(): Promise<void> {
    this.exchangeFor(this.starter);
  }

  resume(): void {}

  /** A worker's memory never shrinks, so none is kept for a card that is closed. */
  reset(): void {
    this.stop();
    this.trials.show([]);
    this.mark(null);
    this.say("");
  }

  protected async recall(): Promise<void> {
    this.exchangeFor(String(this.solution));
  }

  protected cancel(): void {
    this.stop();
    this.say("You stopped the check. Your code is kept.", "problem");
    this.result.focus();
  }

  protected async check(): Promise<void> {
    if (this.isChecking) this.stop();
    const answer = this.editor.code;
    this.trials.show([]);
    this.mark(null);
    this.element.classList.remove("edited");
    this.isChecking = true;
    this.engine.start();
    this.wait();
    try {
      const request = { challenge: this.challenge.definition, answer };
      const results = await this.engine.ask("code_challenge.check", request);
      this.finish();
      this.announce(answer, results);
    } catch (error) {
      if (error instanceof Stopped) return;
      this.stop();
      this.say(`Your code could not be run. ${(error as Error).message}`, "problem");
    }
  }

  private wait(): void {
    if (this.engine.status !== "ready") this.say("Checking, once Python has started…");
    else {
      this.say("Checking…");
      this.timer ??= setTimeout(() => {
        this.stop();
        const advice = "Look for a loop that never ends. Your code is kept.";
        this.say(`Your code was stopped after ${SECONDS} seconds. ${advice}`, "problem");
      }, SECONDS * 1000);
    }
  }

  private finish(): void {
    this.isChecking = false;
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private stop(): void {
    this.finish();
    this.engine.stop();
  }

  private announce(answer: string, { trials, mistake }: TrialResults): void {
    const failed = trials.filter((trial) => trial.reason);
    const solved = !mistake && failed.length === 0;
    const { imported } = this;
    this.record(answer, solved);
    if (imported && (solved || imported.answer === answer)) this.page.progress.remove(imported);
    this.trials.show(trials);
    if (mistake) {
      const { line, message } = mistake;
      this.say(line ? `Line ${line}: ${message}` : message, "problem");
      this.mark(line);
    } else if (solved) this.say("Solved. Every schedule of every trial passes.", "solved");
    else {
      const count = `${failed.length} of ${trials.length} trials fail${failed[1] ? "" : "s"}`;
      this.say(`Not yet. ${count}. ${failed[0]?.reason}`, "missed");
    }
    const goTo = this.part("[data-evidence]");
    const line = ((mistake ?? failed[0])?.line ?? 0) - this.above - 1;
    goTo.hidden = line < 0 || line >= answer.split("\n").length;
    goTo.onclick = () => this.editor.goTo(line);
    if (this.editor.code !== answer) this.showEdit();
    this.keepDraft();
  }

  /** Lines are numbered as in the whole program. */
  private mark(line: number | null): void {
    const fixed = findAll(this.element, ".fixed li");
    const own = findAll(this.element, ".editor li").slice(0, this.length);
    fixed.splice(this.above, 0, ...own);
    for (const [index, row] of fixed.entries()) row.classList.toggle("marked", index + 1 === line);
  }

  /** How many lines of the program are the learner's. */
  private get length(): number {
    return this.editor.code.replace(/\n$/, "").split("\n").length;
  }

  private get imported(): Entry | undefined {
    const isOurs = (entry: Entry) => keyOf(entry) === this.key && typeof entry.answer === "string";
    return this.page.progress.unjudged.find(isOurs);
  }

  /** What the editor holds when there is no draft. */
  private get saved(): string {
    return typeof this.solution === "string" ? this.solution : this.starter;
  }

  private exchangeFor(code: string): void {
    const replaced = this.editor.code;
    if (code === replaced) return;
    this.editor.code = code;
    this.keep();
    if (replaced !== this.starter) {
      offer("The code in the editor was replaced.", "Undo", () => this.exchangeFor(replaced));
    }
  }

  private keep(): void {
    this.showEdit();
    this.keepDraft();
  }

  private keepDraft(): void {
    const { code } = this.editor;
    this.page.progress.keepDraft(this.key, code === this.saved ? null : code);
  }

  /** The results stay, to work from. But they are about other code now. */
  private showEdit(): void {
    this.mark(null);
    this.element.classList.add("edited");
    this.part(".editor .numbered").style.counterReset = `line ${this.above}`;
    this.part(".gap").style.counterIncrement = `line ${this.length}`;
  }

  /** Another tab, Clear progress or a hand-in may have changed what is kept. */
  private follow(): void {
    const kept = this.page.progress.drafts.get(this.key) ?? this.saved;
    if (kept !== this.editor.code) {
      this.editor.code = kept;
      this.showEdit();
    }
    const callout = this.part("[data-imported]");
    callout.hidden = !this.imported;
    find(callout, "button").hidden = this.imported?.answer === kept;
  }
}
