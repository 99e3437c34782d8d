/** Write a program, check every schedule of it, and watch its runs. Only `run` ever runs code. */

import { Editor } from "../code/editor";
import type { Runner, Unfinished } from "../code/runner";
import { RunViewer } from "../code/viewer";
import { goToLab } from "../compare/handover";
import type { Report } from "../engine";
import { mountChart } from "../explore/chart";
import type { ProgramResult } from "../generated";
import { closestTarget, find, make, setAvailable } from "../ui/dom";
import { type GivenFile, keepOpen, keptOpen, pickWith } from "../ui/files";
import { dismiss, tell, warn } from "../ui/notices";
import { Signal } from "../ui/signal";
import { Draft } from "./draft";
import { Programs } from "./programs";
import { mountSharing } from "./sharing";
import "../explore/explore.css";
import "../explore/chart.css";

/** Until a check has taken this long the last answer stays, so that a quick one moves nothing. */
const LONG_CHECK_MS = 300;

interface Check {
  code: string;
  began: number;
  /** Whether the run in the viewer is a failure that this check found before its end. */
  hasFailure: boolean;
}

export class Playground {
  private readonly editor: Editor;
  private readonly viewer: RunViewer;
  private readonly programs: Programs;
  private readonly charted = new Signal();
  private running?: Check;
  /** The code that the result on show is about. */
  private checkedCode = "";

  constructor(
    private readonly root: HTMLElement,
    private readonly runner: Runner,
  ) {
    this.editor = new Editor(this.part(".editor"), () => this.run());
    this.editor.load();
    this.editor.changed.on(() => this.showWhetherOutdated());
    this.viewer = new RunViewer(
      this.part(".run-viewer"),
      this.editor,
      runner,
      ({ params, schedule }) => runner.ask("program.scene", { code: params.code ?? "", schedule }),
    );
    const draft = new Draft(this.editor);
    this.programs = new Programs(root, draft);
    draft.exchanged.on(() => this.clear());
    mountSharing(root, draft, this.viewer, runner);
    mountChart({ root: this.part(".outcomes"), drawn: this.charted });
    pickWith(this.part("[data-open]"), (files) => this.openFiles(files), 1);
    this.part("[data-run]").onclick = () => this.run();
    this.part("[data-stop]").onclick = () => this.isRunning && runner.stop();
    this.part(".outcomes").onclick = (click) => {
      const bar = closestTarget(click, "[data-schedule]");
      if (bar) this.watch(bar);
    };
    // A replay that was open before a reload is shown again, beside the code as it now is.
    const [kept] = keptOpen();
    if (kept) this.openFiles([kept], { withCode: false }).catch(warn);
  }

  async openFiles(files: GivenFile[], { withCode } = { withCode: true }): Promise<void> {
    const [file] = files;
    if (!file || files.length > 1) throw new Error("Give the playground one file at a time.");
    const { name, bytes } = file;
    if (this.runner.engine.status !== "ready") {
      tell(`Python is starting, and will then open ${name}.`);
    }
    const opened = await this.runner.ask("program.read", { name }, { files: [bytes] });
    dismiss();
    if (opened.elsewhere) return goToLab(opened.elsewhere, files);
    this.clear();
    if (opened.code && withCode) this.programs.receive(name, opened.code, name);
    if (!opened.scene) return;
    this.viewer.show(`The run in ${name}`, opened.scene);
    keepOpen(files);
  }

  private get isRunning(): boolean {
    return this.running !== undefined;
  }

  private async run(): Promise<void> {
    if (this.isRunning) return;
    const check: Check = { code: this.editor.code, began: performance.now(), hasFailure: false };
    this.checkedCode = check.code;
    this.setRunning(check);
    this.programs.trust();
    this.viewer.pause();
    this.editor.mark(null);
    this.clearPrinted();
    const result = await this.runner.check(
      "program.check",
      { code: check.code },
      {
        onReport: (report) => this.showReport(check, report),
        onProgress: (text, fraction) => this.showProgress(check, text, fraction),
      },
    );
    if (this.running !== check) return;
    this.setRunning(undefined);
    this.showResult(result);
    this.showChart("chart" in result ? result.chart : "");
    if ("shown" in result && result.shown) this.viewer.show(result.shown.title, result.shown.scene);
    else if (!check.hasFailure || result.status === "mistake") this.viewer.hide();
    if (this.editor.code === check.code) this.editor.mark(result.line);
    // On a phone the answer is below the editor.
    const answer = this.part(".answer");
    if (answer.getBoundingClientRect().top > innerHeight * 0.6) answer.scrollIntoView();
  }

  private showReport(check: Check, report: Report<"program.check">): void {
    if (typeof report === "string") {
      this.part(".printed").hidden = false;
      this.part(".printed pre").append(report);
    } else if ("scene" in report) {
      check.hasFailure = true;
      this.say("running", report.headline);
      this.viewer.show(report.title, report.scene);
    }
  }

  private showProgress(check: Check, text: string, fraction?: number): void {
    const meter = this.part(".checking");
    if (fraction === undefined) {
      if (this.part(".result").textContent !== text) this.say("running", text);
    } else if (performance.now() - check.began > LONG_CHECK_MS) {
      if (meter.hidden) this.showChart("");
      if (!check.hasFailure) this.viewer.hide();
      meter.hidden = false;
      find(meter, "p").textContent = text;
      find<HTMLProgressElement>(meter, "progress").value = fraction;
    }
  }

  private showResult({ status, headline, notes, line }: ProgramResult | Unfinished): void {
    const parts: Node[] = notes.map((note) => make("p", {}, note));
    if (this.editor.has(line)) {
      parts.push(make("button", { onclick: () => this.editor.goTo(line) }, `Go to line ${line}`));
    }
    this.say(status, headline, parts);
  }

  private say(status: string, headline: string, parts: Node[] = []): void {
    const result = this.part(".result");
    result.dataset.status = status;
    result.replaceChildren(make("p", { className: "headline" }, headline), ...parts);
    this.showWhetherOutdated();
  }

  private showWhetherOutdated(): void {
    const isOutdated = !this.isRunning && this.editor.code !== this.checkedCode;
    this.part(".result").classList.toggle("outdated", isOutdated);
  }

  private showChart(markup = ""): void {
    keepOpen([]);
    this.part(".outcomes").innerHTML = markup;
    this.charted.emit();
  }

  private watch(bar: HTMLElement): void {
    const values = find(bar, ".values").textContent?.trim();
    const relation = bar.querySelector(".labelled") ? "that ends with" : "with the verdict";
    this.viewer.play(`A run ${relation} ${values}`, JSON.parse(bar.dataset.schedule ?? ""));
  }

  /** Forgets all that is shown about the last program, and stops its check. */
  private clear(): void {
    if (this.isRunning) this.runner.stop();
    this.setRunning(undefined);
    this.part(".result").replaceChildren();
    delete this.part(".result").dataset.status;
    this.showChart("");
    this.viewer.hide();
    this.clearPrinted();
  }

  private clearPrinted(): void {
    this.part(".printed").hidden = true;
    this.part(".printed pre").replaceChildren();
  }

  private setRunning(check: Check | undefined): void {
    this.running = check;
    this.part(".checking").hidden = true;
    setAvailable(this.part("[data-run]"), !check);
    setAvailable(this.part("[data-stop]"), check !== undefined);
  }

  private part(selector: string): HTMLElement {
    return find(this.root, selector);
  }
}
