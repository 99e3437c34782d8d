/** The Compare tab: the page's baseline, and the page's run beside it. */

import { EngineFailure } from "../engine";
import type { LabScene } from "../generated";
import { FILE, type Run, readLink, writeLink } from "../lab/link";
import type { LabPage } from "../lab/page";
import type { PageState, State } from "../lab/state";
import { find } from "../ui/dom";
import { warn } from "../ui/notices";
import { ComparisonBoard } from "./board";

/** What `ui.baseline` says for the lab's default run. For any other it holds that run's link. */
const DEFAULT = "default";

/** The change that makes a run the baseline, and shows the comparison. */
export function withBaseline(run: Run): Partial<State> {
  const baseline = run.file ? FILE : writeLink({ run, step: 0, options: {} }) || DEFAULT;
  return { options: { baseline, tab: "compare" }, baselineFile: run.file, row: undefined };
}

/** The two sides of the comparison that is on screen, if one is. */
export function compared(state: PageState, scene: LabScene): Run[] | undefined {
  if (!state.isComparing) return undefined;
  const { baseline = DEFAULT } = state.options;
  const { run } = readLink(baseline === DEFAULT ? "" : baseline);
  const file = baseline === FILE ? state.baselineFile : undefined;
  return [{ ...run, file }, scene.run];
}

interface Sides {
  scene: LabScene;
  baseline?: string;
  file?: string;
}

export function mountBaseline({ root, config, engine, session, player, state }: LabPage): void {
  const panel = find(root, "#compare-panel");
  const board = new ComparisonBoard(find(panel, ".board"));
  const { otherName } = board;
  /** The two runs that the board shows, or has asked for. */
  let asked: Sides | undefined;
  let isDrawn = false;
  let wasShowing = false;
  /** A comparison that is changed opens at its end. One that comes into view keeps the step. */
  let keepsStep = false;

  const capture = find(panel, "[data-capture]");
  capture.onclick = () => session.arrived().then(({ run }) => state.visit(withBaseline(run)), warn);
  find(panel, "[data-release]").onclick = () => {
    const undo = state.visit({ options: { baseline: undefined }, baselineFile: undefined });
    state.offerUndo("The baseline is cleared.", undo);
    capture.focus();
  };
  // The two players keep one position, which is the one that a link names.
  board.moved.on(({ step, row }) => {
    if (!state.isComparing) return;
    state.row = row;
    player.seek(step);
  });
  state.opened.on(() => {
    wasShowing = false;
  });
  // A change may have several parts, so the refresh waits until all of them are made.
  state.changed.on(() => queueMicrotask(refresh));
  engine.changed.on(() => engine.status === "ready" && refresh());

  function refresh(): void {
    const { baseline } = state.options;
    const wanted = { scene: session.scene, baseline, file: state.baselineFile };
    const comesIntoView = !wasShowing;
    wasShowing = state.isComparing;
    root.classList.toggle("has-baseline", baseline !== undefined);
    const hasBaseline = asked?.baseline === baseline && asked?.file === wanted.file;
    if (!hasBaseline) forget();
    if (!state.isComparing) {
      board.pause();
      return;
    }
    player.pause();
    keepsStep ||= comesIntoView;
    board.root.inert = session.waiting;
    if (session.waiting) return;
    if (asked?.scene !== wanted.scene) draw(wanted);
    else if (isDrawn && comesIntoView) {
      keepsStep = false;
      board.seek(player.step, state.row);
    }
  }

  async function draw(sides: Sides): Promise<void> {
    asked = sides;
    isDrawn = false;
    panel.ariaBusy = "true";
    try {
      const sources = compared(state, sides.scene) ?? [];
      const report = await engine.ask("replay.compare", { lab: config.lab, sources, otherName });
      if (asked !== sides) return;
      const at = keepsStep ? { step: player.step, row: state.row } : undefined;
      keepsStep = false;
      isDrawn = true;
      panel.ariaBusy = "false";
      panel.classList.toggle("same", report.same);
      board.show(report, ["Baseline", otherName], at);
    } catch (error) {
      if (asked !== sides) return;
      forget();
      // The page already says why Python failed. The baseline is kept until Python runs again.
      if (error instanceof EngineFailure) return;
      state.set({ baseline: undefined, tab: "compare" });
      warn(error, "Cannot compare with this baseline: ");
    }
  }

  function forget(): void {
    asked = undefined;
    isDrawn = false;
    panel.ariaBusy = "false";
    board.hide();
  }
}
