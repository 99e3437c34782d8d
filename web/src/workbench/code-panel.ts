/** One editor, with its buttons, its result and its output. Only `run` ever runs code. */

import { find, setAvailable } from "../ui/dom";
import { Signal } from "../ui/signal";
import { keepDraft } from "./draft";
import { Editor } from "./editor";
import { drawResult, type Result } from "./result";
import type { Runner } from "./runner";

export class CodePanel {
  readonly finished = new Signal();
  result?: Result;

  private readonly editor: Editor;
  private readonly report: HTMLElement;
  private running = false;
  /** The code that `result` is about. */
  private ran = "";

  /** Without a `lab`, this is the free cell. */
  constructor(
    private readonly root: HTMLElement,
    private readonly lab: string | undefined,
    private readonly runner: Runner,
    private readonly watch: () => void,
  ) {
    this.editor = new Editor(find(root, ".editor"), () => this.run());
    this.report = find(root, ".result");
    keepDraft(root, this.editor, lab);
    this.editor.changed.on(() => this.showWhetherOutdated());
    find(root, "button[data-run]").onclick = () => this.run();
    find(root, "button[data-stop]").onclick = () => this.running && runner.stop();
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
    this.setRunning(true);

    this.result = await this.runner.run({
      code: this.ran,
      lab: this.lab,
      print: (more) => {
        printed.hidden = false;
        text.appendData(more);
      },
      progress: (started) => {
        const headline = started ? "Running…" : "Your code will run as soon as Python is ready…";
        if (this.report.textContent !== headline) this.show({ status: "running", headline });
      },
    });

    this.setRunning(false);
    this.show(this.result);
    if (this.editor.code === this.ran) this.editor.mark(this.result.mistake?.line ?? null);
    this.finished.emit();
  }

  private show(result: Result): void {
    const actions = { goToLine: (line: number) => this.editor.goTo(line), watch: this.watch };
    this.report.dataset.status = result.status;
    this.report.replaceChildren(...drawResult(result, actions));
    this.showWhetherOutdated();
  }

  private showWhetherOutdated(): void {
    this.report.classList.toggle("outdated", !this.running && this.editor.code !== this.ran);
  }

  private setRunning(running: boolean): void {
    this.running = running;
    setAvailable(find(this.root, "button[data-run]"), !running);
    setAvailable(find(this.root, "button[data-stop]"), running);
  }
}
