/** One editor, with its buttons, its result and its output. Only `run` ever runs code. */

import { find, setAvailable } from "../ui/dom";
import { Signal } from "../ui/signal";
import { Draft } from "./draft";
import { Editor } from "./editor";
import { drawResult, type Result, unfinished } from "./result";
import type { Hooks, Runner } from "./runner";

interface Job {
  /** Where its code is stored, and the name of its download without ".py". */
  key: string;
  name: string;
  ask(code: string, hooks: Required<Omit<Hooks<"program.cell">, "files">>): Promise<Result>;
  /** Goes to the failing run of a result. */
  watch?(): void;
}

export class CodePanel {
  readonly finished = new Signal();
  readonly editor: Editor;
  readonly draft: Draft;
  result?: Result;

  private readonly report: HTMLElement;
  private running?: Promise<Result>;
  /** The code that `result` is about. */
  private ran = "";

  constructor(
    private readonly root: HTMLElement,
    private readonly runner: Runner,
    private readonly job: Job,
  ) {
    this.editor = new Editor(find(root, ".editor"), () => this.run());
    this.report = find(root, ".result");
    this.draft = new Draft(root, this.editor, job.key, job.name);
    this.editor.changed.on(() => this.showWhetherOutdated());
    find(root, "button[data-run]").onclick = () => this.run();
    find(root, "button[data-stop]").onclick = () => this.running && runner.stop();
  }

  /** Forgets the result, and stops the code that would give one. */
  clear(): void {
    if (this.running) this.runner.stop();
    this.setRunning(undefined);
    this.result = undefined;
    this.report.replaceChildren();
    delete this.report.dataset.status;
    find(this.root, ".printed").hidden = true;
  }

  private async run(): Promise<void> {
    if (this.running) return;
    const printed = find(this.root, ".printed");
    const output = find(printed, "pre");
    const text = new Text();
    printed.hidden = true;
    output.replaceChildren(text);
    this.ran = this.editor.code;
    this.editor.mark(null);

    const running = this.job
      .ask(this.ran, {
        onProgress: (more) => {
          printed.hidden = false;
          text.appendData(more);
        },
        onStatus: (started) => {
          const headline = started ? "Running…" : "Your code will run as soon as Python is ready…";
          if (this.report.textContent !== headline) this.show({ status: "running", headline });
        },
      })
      .catch(unfinished);
    this.setRunning(running);
    const result = await running;
    if (this.running !== running) return;

    this.result = result;
    this.setRunning(undefined);
    this.show(result);
    if (this.editor.code === this.ran) this.editor.mark(result.mistake?.line ?? null);
    this.finished.emit();
  }

  private show(result: Result): void {
    const actions = { goToLine: (line: number) => this.editor.goTo(line), watch: this.job.watch };
    this.report.dataset.status = result.status;
    this.report.replaceChildren(...drawResult(result, actions));
    this.showWhetherOutdated();
  }

  private showWhetherOutdated(): void {
    this.report.classList.toggle("outdated", !this.running && this.editor.code !== this.ran);
  }

  private setRunning(running: Promise<Result> | undefined): void {
    this.running = running;
    setAvailable(find(this.root, "button[data-run]"), !running);
    setAvailable(find(this.root, "button[data-stop]"), !!running);
  }
}
