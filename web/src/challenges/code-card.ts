/** A challenge whose answer is code. It runs only when the learner asks, in a worker of its own. */

import { Editor } from "../code/editor";
import { Runner } from "../code/runner";
import { RunViewer } from "../code/viewer";
import type { AnswerResult, ChallengeData, TrialResult } from "../generated";
import type { LabPage } from "../lab/page";
import { find, findAll } from "../ui/dom";
import { offer } from "../ui/notices";
import { Card } from "./card";
import { type Entry, keyOf } from "./progress";
import "./code-card.css";

export class CodeCard extends Card {
  private readonly key = keyOf({ lab: this.page.config.lab, challenge: this.id });
  private readonly runner = new Runner("code_challenge.warm");
  private readonly editor = new Editor(this.part(".editor"), () => this.check());
  private viewer?: RunViewer;
  /** The check whose result the card is waiting for. */
  private checking?: Promise<unknown>;
  /** Whether the editor is being given code that is stored already. */
  private isLoading = false;
  private withdrawUndo?: () => void;

  constructor(challenge: ChallengeData, page: LabPage) {
    super(challenge, page);
    const { editor, runner } = this;
    editor.changed.on(() => {
      this.withdrawUndo?.(); // The undo would now replace newer code.
      this.showEdit();
      if (!this.isLoading) this.keepDraft();
    });
    // Python starts now, so that it is ready when the learner has finished typing.
    editor.root.addEventListener("focusin", () => {
      if (runner.engine.status === "idle") runner.engine.start();
    });
    this.part("[data-imported] button").onclick = () => {
      this.exchangeFor(String(this.imported?.answer));
      editor.goTo(editor.firstLine);
    };
    page.progress.changed.on(() => this.loadDraft());
    this.loadDraft();
    this.showEdit();
  }

  async begin(): Promise<void> {
    this.exchangeFor(this.editor.starter);
  }

  resume(): void {
    this.editor.load();
  }

  /** A worker's memory never shrinks, so none is kept for a card that is closed. */
  reset(): void {
    this.checking = undefined;
    this.runner.close();
    this.showTrials([]);
    this.say("");
  }

  protected async recall(): Promise<void> {
    this.exchangeFor(String(this.solution));
  }

  protected cancel(): void {
    this.runner.stop();
    this.result.focus();
  }

  protected async check(): Promise<void> {
    const answer = this.editor.code;
    this.showTrials([]);
    this.element.classList.remove("edited");
    this.say("Checking…");
    const checking = this.runner.check(
      "code_challenge.check",
      { challenge: this.challenge.definition, answer },
      { onProgress: (text) => (this.part("[data-progress]").textContent = text) },
    );
    this.checking = checking;
    const result = await checking;
    if (this.checking !== checking) return;
    if (result.status !== "stopped") this.announce(answer, result);
    else this.say([result.headline, ...result.notes, "Your code is kept."].join(" "), "problem");
  }

  private announce(answer: string, { status, headline, line, trials }: AnswerResult): void {
    const solved = status === "passed";
    const { editor, imported } = this;
    this.record(answer, solved);
    if (imported && (solved || imported.answer === answer)) this.page.progress.remove(imported);
    this.showTrials(trials);
    this.say(headline, solved ? "solved" : status === "mistake" ? "problem" : "missed");
    this.mark(line);
    const goTo = this.part("[data-evidence]");
    goTo.hidden = !editor.has(line);
    goTo.onclick = () => editor.has(line) && editor.goTo(line);
    if (editor.code !== answer) this.showEdit();
    this.keepDraft();
  }

  /** With no results, the trials are only listed. */
  private showTrials(results: TrialResult[]): void {
    findAll(this.element, ".trials > li").forEach((row, index) => {
      const trial = results[index];
      row.classList.toggle("warning", Boolean(trial?.reason));
      row.classList.toggle("good", trial?.reason === "");
      find(row, "[data-headline]").textContent = trial?.headline ?? "";
      find(row, "[data-reason]").textContent = trial?.reason ?? "";
      const button = find(row, "button");
      button.hidden = !trial;
      button.onclick = () => trial && this.watch(trial).replay();
    });
    this.viewer?.hide();
    this.mark(null);
    const failed = results.find((trial) => trial.reason);
    if (failed) this.watch(failed);
  }

  private watch({ shown, line }: TrialResult): RunViewer {
    this.viewer ??= this.newViewer();
    this.viewer.show(shown.title, shown.scene);
    this.mark(line);
    return this.viewer;
  }

  private newViewer(): RunViewer {
    const { element, editor, runner, challenge } = this;
    element.append(find<HTMLTemplateElement>(element, "[data-viewer]").content);
    return new RunViewer(this.part(".run-viewer"), editor, runner, ({ params, schedule }) => {
      const { code: answer = "", trial = "" } = params;
      const body = { challenge: challenge.definition, answer, trial, schedule };
      return runner.ask("code_challenge.scene", body);
    });
  }

  /** Highlights a line of the whole program, in the editor or in the fixed code around it. */
  private mark(line: number | null): void {
    const { editor } = this;
    const isOwn = line !== null && line < editor.firstLine + this.length;
    editor.mark(isOwn ? line : null);
    findAll(this.element, ".fixed li").forEach((row, index) => {
      const number = index + 1 + (index + 1 < editor.firstLine ? 0 : this.length);
      row.classList.toggle("marked", number === line);
    });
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
    return typeof this.solution === "string" ? this.solution : this.editor.starter;
  }

  private exchangeFor(code: string): void {
    const replaced = this.editor.code;
    if (code === replaced) return;
    this.editor.code = code;
    if (replaced !== this.editor.starter) {
      const undo = () => this.exchangeFor(replaced);
      this.withdrawUndo = offer("The code in the editor was replaced.", "Undo", undo);
    }
  }

  private keepDraft(): void {
    const { code } = this.editor;
    this.page.progress.keepDraft(this.key, code === this.saved ? null : code);
  }

  /** The results stay on screen, with a note that they are about earlier code. */
  private showEdit(): void {
    for (const row of findAll(this.element, ".fixed .marked")) row.classList.remove("marked");
    this.element.classList.add("edited");
    this.part(".gap").style.counterIncrement = `line ${this.length}`;
  }

  /** Another tab, Clear progress or a hand-in may have changed what is kept. */
  private loadDraft(): void {
    const kept = this.page.progress.drafts.get(this.key) ?? this.saved;
    this.isLoading = true;
    this.editor.code = kept;
    this.isLoading = false;
    const callout = this.part("[data-imported]");
    callout.hidden = !this.imported;
    find(callout, "button").hidden = this.imported?.answer === kept;
  }
}
