/** The workbench's first tab: write a program, check every schedule, and watch its runs. */

import { goToLab } from "../compare/handover";
import { mountChart } from "../explore/chart";
import { closestTarget, find } from "../ui/dom";
import { type GivenFile, keepOpen, keptOpen, pickWith } from "../ui/files";
import { dismiss, tell, warn } from "../ui/notices";
import { Signal } from "../ui/signal";
import { CodePanel } from "../workbench/code-panel";
import type { Result } from "../workbench/result";
import type { Hooks, Runner } from "../workbench/runner";
import { EXAMPLES, fragmentOf, mountPicker, mountShare, programName } from "./programs";
import { mountReplays, mountSaveFigure } from "./replays";
import { WatchedRun } from "./watched-run";
import "../explore/explore.css";
import "../explore/chart.css";

const LONG_CHECK_MS = 300;

export class Playground {
  readonly panel: CodePanel;
  readonly watched: WatchedRun;
  private readonly chart: HTMLElement;
  private readonly charted = new Signal();
  /** Whether the run on show was found by the check that is under way. */
  private foundEarly = false;

  constructor(
    readonly root: HTMLElement,
    private readonly runner: Runner,
  ) {
    this.panel = new CodePanel(root, runner, {
      key: "playground",
      name: EXAMPLES[0]?.name ?? "",
      ask: (code, hooks) => this.check(code, hooks),
    });
    const { draft, editor, finished } = this.panel;
    this.watched = new WatchedRun(find(root, ".watched"), editor, runner);
    this.chart = find(root, ".outcomes");
    mountChart({ root: this.chart, drawn: this.charted });
    mountPicker(find(root, ".programs select"), draft);
    mountShare(root, draft);
    mountReplays(this.watched, draft);
    mountSaveFigure(find(root, "[data-save-figure]"), this.watched, draft, runner);
    pickWith(find(root, "[data-open]"), (files) => this.openFiles(files), 1);
    finished.on(() => {
      find(root, "[data-foreign]").hidden = true;
      this.show(this.panel.result);
      // On a phone the answer is below the editor.
      const answer = find(root, ".answer");
      if (answer.getBoundingClientRect().top > innerHeight * 0.6) answer.scrollIntoView();
    });
    draft.exchanged.on(() => this.clear());
    this.chart.onclick = (click) => {
      const bar = closestTarget(click, "[data-schedule]");
      if (bar) this.watch(bar);
    };
    // Otherwise the editor would also insert the text of a file that is dropped on it.
    const leaveFiles = (drop: DragEvent) => drop.dataTransfer?.files[0] && drop.preventDefault();
    root.addEventListener("drop", leaveFiles, true);
  }

  /** Its part of the address. That names a program only while the editor holds just that. */
  get place(): string {
    const { work } = this.panel.draft;
    const fragment = fragmentOf(work);
    const isLinked = new URLSearchParams(location.hash.slice(1)).get("program") === work.code;
    return isLinked || fragment.startsWith("example=") ? fragment : "playground";
  }

  /** Shows the program that an address names, if it names one. */
  follow(options: URLSearchParams): void {
    const [code, wanted] = [options.get("program"), options.get("example")];
    const example = EXAMPLES.find(({ name }) => name === programName(wanted?.toLowerCase() ?? ""));
    if (code?.trim()) this.receive(options.get("name") ?? "", code, "a link");
    else if (code !== null) warn("This link holds no program. It may have been cut short.");
    else if (example) this.receive(example.name, example.code);
    else if (wanted !== null) tell(`There is no example “${wanted.slice(0, 60)}”. Use the menu.`);
  }

  /** Shows again the replay that was open before a reload. */
  reopen(): void {
    const [file] = keptOpen();
    if (file) this.openFiles([file], { withCode: false }).catch(warn);
  }

  async openFiles(files: GivenFile[], { withCode } = { withCode: true }): Promise<void> {
    const [file] = files;
    if (!file || files.length > 1) throw new Error("Give the playground one file at a time.");
    const { name, bytes } = file;
    const onStatus = (ready: boolean) =>
      ready || tell(`Python is starting, and will then open ${name}.`);
    const opened = await this.runner.ask("program.read", { name }, { files: [bytes], onStatus });
    dismiss();
    if (opened.elsewhere) return goToLab(opened.elsewhere, files);
    this.clear();
    if (opened.code && withCode) this.receive(name, opened.code, name);
    if (!opened.scene) return;
    this.watched.show(`The run in ${name}`, opened.scene);
    keepOpen(files);
  }

  private receive(name: string, code: string, source?: string): void {
    const { draft } = this.panel;
    if (draft.open(programName(name), code)) {
      tell("Your own code is set aside. “Bring back my code” returns it.");
    }
    const foreign = find(this.root, "[data-foreign]");
    foreign.hidden = !source || draft.work.code !== draft.work.original;
    foreign.textContent = `This program comes from ${source}, and has not been run. Read it first.`;
  }

  private async check(code: string, hooks: Hooks<"program.cell">): Promise<Result> {
    const meter = find(this.root, ".checking");
    const began = performance.now();
    this.foundEarly = false;
    this.watched.pause();
    try {
      return await this.runner.ask(
        "program.check",
        { code },
        {
          ...hooks,
          onProgress: (report) => {
            if (typeof report === "string") hooks.onProgress?.(report);
            else if ("scene" in report) {
              this.foundEarly = true;
              this.watched.show(report.title, report.scene);
            } else if (performance.now() - began > LONG_CHECK_MS) {
              // Until now the last answer has stayed, so that a quick one makes nothing jump.
              if (meter.hidden) this.show(undefined);
              meter.hidden = false;
              find(meter, "p").textContent = `${report.text}…`;
              find<HTMLProgressElement>(meter, "progress").value = report.fraction;
            }
          },
        },
      );
    } finally {
      meter.hidden = true;
    }
  }

  private show(result: Result | undefined): void {
    keepOpen([]);
    this.chart.innerHTML = result?.chart ?? "";
    this.charted.emit();
    if (result?.shown) this.watched.show(result.shown.title, result.shown.scene);
    else if (!this.foundEarly || result?.status === "mistake") this.watched.hide();
  }

  private clear(): void {
    this.foundEarly = false;
    this.panel.clear();
    this.show(undefined);
    find(this.root, "[data-foreign]").hidden = true;
  }

  private watch(bar: HTMLElement): void {
    const values = find(bar, ".values").textContent?.trim();
    const title = `A run ${bar.querySelector(".labelled") ? "that ends with" : "with the verdict"} ${values}`;
    this.watched.play(title, JSON.parse(bar.dataset.schedule ?? ""));
  }
}
