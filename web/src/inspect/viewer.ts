/** The trace on screen: its name, its filter, its findings and notes, and the player. */

import type { Overview } from "../generated";
import { Player } from "../player/player";
import { find, make, setProblem } from "../ui/dom";
import { warn } from "../ui/notices";
import { save } from "../ui/save";
import { Findings } from "./findings";
import { type Trace, WindowLoader } from "./trace";

const TYPING_PAUSE_MS = 250;

export class Viewer {
  readonly windows: WindowLoader;
  private trace?: Trace;
  /** The number of the latest request. An answer to an earlier one is ignored. */
  private request = 0;
  private typingTimer?: number;
  private readonly player: Player;
  private readonly findings: Findings;
  private readonly search: HTMLInputElement;
  private readonly kind: HTMLSelectElement;

  constructor(private readonly root: HTMLElement) {
    this.player = new Player(find(root, ".player"));
    this.windows = new WindowLoader(this.player);
    this.findings = new Findings(find(root, ".findings"), this.player);
    this.search = find(root, "[name=key]");
    this.kind = find(root, "[name=kind]");
    this.search.oninput = () => {
      clearTimeout(this.typingTimer);
      this.typingTimer = setTimeout(() => this.filter(), TYPING_PAUSE_MS);
    };
    this.kind.onchange = () => this.filter();
    find(root, "[data-save=report]").onclick = () => this.save("trace.report", "findings");
    find(root, "[data-save=state]").onclick = () =>
      this.save("trace.state", `step-${this.windows.step}`);
  }

  open(trace: Trace, overview: Overview): void {
    const { root } = this;
    this.trace = trace;
    this.request++;
    clearTimeout(this.typingTimer);
    root.hidden = false;
    find(root, ".name").textContent = trace.file.name;
    find(root, ".facts").textContent = overview.facts;
    find(root, ".summary").innerHTML = overview.verdict;
    find(root, ".doubts").innerHTML = overview.doubts;
    find(root, ".notes").hidden = overview.notes.length === 0;
    find(root, ".notes ul").replaceChildren(...overview.notes.map((note) => make("li", {}, note)));
    find(root, "datalist").replaceChildren(...overview.keys.map((key) => new Option(key, key)));
    this.search.value = "";
    find(root, ".by-key").hidden = overview.keys.length < 2;
    const kinds = Object.entries(overview.kinds).map(([kind, label]) => new Option(label, kind));
    this.kind.replaceChildren(new Option("Every kind", ""), ...kinds);
    this.kind.hidden = kinds.length < 2;
    this.show(trace, overview);
    find(root, ".title").focus({ preventScroll: true });
  }

  private show(trace: Trace, overview: Overview): void {
    this.showProblem("");
    find(this.root, ".showing").textContent = overview.showing;
    this.player.pause();
    this.windows.load(trace, overview.scene, overview.position);
    this.findings.load(trace, overview);
  }

  /** A filter that matches nothing leaves the last good one in force. */
  private async filter(): Promise<void> {
    const [trace, request] = [this.trace, ++this.request];
    if (!trace) return;
    const filter = { search: this.search.value, kind: this.kind.value };
    try {
      const overview = await trace.ask("trace.filtered", { step: this.windows.step }, filter);
      if (request !== this.request) return;
      trace.filter = filter;
      this.show(trace, overview);
    } catch (error) {
      if (request !== this.request) return;
      this.kind.value = trace.filter.kind;
      this.showProblem((error as Error).message);
    }
  }

  private showProblem(problem: string): void {
    setProblem(this.search, find(this.root, ".problem"), problem);
  }

  private async save(kind: "trace.report" | "trace.state", suffix: string): Promise<void> {
    const { trace } = this;
    const text = await trace?.ask(kind, { step: this.windows.step }).catch(warn);
    if (trace && text) save(`${trace.file.name.replace(/\.\w+$/, "")}-${suffix}.json`, text);
  }
}
