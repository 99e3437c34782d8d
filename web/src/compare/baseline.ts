/** The Compare tab: the page's baseline, and the page's run beside it. */

import { EngineFailure } from "../engine";
import type { LabScene } from "../generated";
import { FILE, readLink, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import type { Run } from "../lab/run";
import type { PageState, State } from "../lab/state";
import { find } from "../ui/dom";
import { fromText } from "../ui/files";
import { offer, warn } from "../ui/notices";
import { ComparisonBoard, type Source } from "./board";

/** What `ui.baseline` says for the lab's default run. For any other it holds that run's link. */
const DEFAULT = "default";

/** The change that makes a run the baseline, and shows the comparison. */
export function withBaseline(run: Run): Partial<State> {
  const baseline = run.file ? FILE : writeLink({ run, step: 0, options: {} }) || DEFAULT;
  return { options: { baseline, tab: "compare" }, baselineFile: run.file, row: undefined };
}

/** The two sides of the comparison that is on screen, if one is. */
export function compared(state: PageState, scene: LabScene): Source[] | undefined {
  const { baseline } = state.options;
  if (baseline === undefined || state.tab !== "compare") return undefined;
  const { run } = readLink(baseline === DEFAULT ? "" : baseline);
  const file = baseline === FILE ? state.baselineFile : undefined;
  return [{ ...run, file }, scene.run].map((side) =>
    side.file ? fromText("this run", side.file) : { run: side },
  );
}

export class Baseline {
  private readonly panel: HTMLElement;
  private readonly board: ComparisonBoard;
  /** What is on the board, or on its way there. */
  private asked?: { scene: LabScene; baseline?: string; file?: string };
  private isDrawn = false;
  private wasShowing = false;
  /** A comparison that is changed opens at its end. One that comes into view keeps the step. */
  private keepsStep = false;

  constructor(private readonly page: LabPage) {
    const { root, engine, session, player, state } = page;
    this.panel = find(root, "#compare-panel");
    this.board = new ComparisonBoard(find(this.panel, ".board"), engine);
    const capture = find(this.panel, "[data-capture]");
    capture.onclick = () =>
      session.arrived().then(({ run }) => state.visit(withBaseline(run)), warn);
    find(this.panel, "[data-release]").onclick = () => {
      const undo = state.visit({ options: { baseline: undefined }, baselineFile: undefined });
      offer("The baseline is cleared.", "Undo", undo);
      capture.focus();
    };
    // The two players keep one position, which is the one that a link names.
    this.board.moved.on(({ step, row }) => {
      if (!this.isShowing) return;
      state.row = row;
      player.seek(step);
    });
    state.opened.on(() => {
      this.wasShowing = false;
    });
    // Not at once: a change may have several parts.
    state.changed.on(() => queueMicrotask(() => this.refresh()));
    engine.changed.on(() => engine.status === "ready" && this.refresh());
  }

  private get isShowing(): boolean {
    const { tab, options } = this.page.state;
    return tab === "compare" && options.baseline !== undefined;
  }

  private refresh(): void {
    const { root, session, player, state } = this.page;
    const wanted = { scene: session.scene, baseline: state.options.baseline };
    const { asked, wasShowing } = this;
    this.wasShowing = this.isShowing;
    root.classList.toggle("has-baseline", wanted.baseline !== undefined);
    const hasBaseline = asked?.baseline === wanted.baseline && asked?.file === state.baselineFile;
    if (!hasBaseline) this.forget();
    if (!this.isShowing) {
      this.board.pause();
      return;
    }
    player.pause();
    this.keepsStep ||= !wasShowing;
    this.board.root.inert = session.waiting;
    if (session.waiting) return;
    if (this.asked?.scene !== wanted.scene) this.draw({ ...wanted, file: state.baselineFile });
    else if (this.isDrawn && !wasShowing) {
      this.keepsStep = false;
      this.board.seek(player.step, state.row);
    }
  }

  private async draw(asked: NonNullable<Baseline["asked"]>): Promise<void> {
    const { config, player, state } = this.page;
    this.asked = asked;
    this.isDrawn = false;
    this.panel.ariaBusy = "true";
    try {
      const report = await this.board.ask(compared(state, asked.scene) ?? [], config.lab);
      if (this.asked !== asked) return;
      const at = this.keepsStep ? { step: player.step, row: state.row } : undefined;
      this.keepsStep = false;
      this.isDrawn = true;
      this.panel.ariaBusy = "false";
      this.panel.classList.toggle("same", report.same);
      this.board.show(report, ["Baseline", this.board.otherName], at);
    } catch (error) {
      if (this.asked !== asked) return;
      this.forget();
      // The page says why Python failed. The baseline waits for its return.
      if (error instanceof EngineFailure) return;
      state.set({ baseline: undefined, tab: "compare" });
      warn(error, "Cannot compare with this baseline: ");
    }
  }

  private forget(): void {
    this.asked = undefined;
    this.isDrawn = false;
    this.panel.ariaBusy = "false";
    this.board.hide();
  }
}
