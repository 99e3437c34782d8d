/** The reader chooses who moves. Each choice picks among runs that were drawn ahead of time. */

import type { FigureRun } from "../generated";
import { find, findAll, setAvailable, setText } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Figure } from "./figure";
import { keepBack } from "./question";

/** The reader chooses every step up to `until`. The text below waits for their first ending. */
export function mountByHand(figure: Figure, until: number): void {
  const { root, player, data } = figure;
  const buttons = findAll<HTMLButtonElement>(root, "[data-move]");
  const again = find(root, "[data-again]");
  let runs: FigureRun[] | undefined;
  /** The run of the last choice, and how many of its steps are settled. */
  let chosen = { run: figure.run, steps: data.step };

  const settled = () => (chosen.run === figure.run ? chosen.steps : data.step);
  player.limit = () => (settled() < until ? settled() : undefined);
  root.classList.add("unseen");
  keepBack(figure.explanation, !figure.remembered.tried);
  for (const button of buttons) button.onclick = () => choose(button.value).catch(warn);
  find(root, "[data-skip]").onclick = () => demonstrate().catch(warn);
  again.onclick = () => {
    chosen = { run: figure.run, steps: data.step };
    player.seek(data.step);
  };
  player.moved.on(show);
  figure.fetched.on((all) => {
    runs = all;
    show();
  });
  player.seek(data.step);

  /** The runs with the settings on screen. */
  function candidates(): FigureRun[] {
    const values = JSON.stringify(figure.run.values);
    return [figure.run, ...(runs ?? [])].filter((run) => JSON.stringify(run.values) === values);
  }

  /** A run that has gone as the one on screen has, and in which `actor` moves next. */
  function branch(actor: string): FigureRun | undefined {
    const { step } = player;
    const wanted = [...figure.run.moves.slice(0, step).map((move) => move.actor), actor];
    if (step >= until) return undefined;
    return candidates().find((run) => wanted.every((who, n) => run.moves[n]?.actor === who));
  }

  /** Plays an order that reaches the goal, if these settings allow one. */
  async function demonstrate(): Promise<void> {
    await figure.runs();
    const run = candidates().find(({ reachesGoal }) => reachesGoal) ?? figure.run;
    chosen = { run, steps: until };
    figure.show(run, data.step);
    readOn();
    player.focus();
    player.playOn();
  }

  function readOn(): void {
    figure.remember({ tried: true });
    keepBack(figure.explanation, false);
  }

  async function choose(actor: string): Promise<void> {
    await figure.runs();
    const { step } = player;
    const run = branch(actor);
    if (!run) return;
    chosen = { run, steps: step + 1 };
    figure.show(run, step);
    player.seek(step + 1);
    if (step + 1 < until && !figure.hasEnded) return;
    readOn();
    if (!figure.hasEnded) player.focus();
    player.playOn();
  }

  function show(): void {
    const { hasEnded, run } = figure;
    for (const button of buttons) {
      const move = branch(button.value)?.moves[player.step];
      setAvailable(button, move !== undefined || !runs);
      setText(find(button, "span"), move?.action ?? "");
    }
    const hadFocus = find(root, ".ask").contains(document.activeElement);
    const hasTurned = root.classList.contains("replied") !== hasEnded;
    root.classList.toggle("replied", hasEnded);
    setText(find(root, ".reply [role=status]"), hasEnded ? run.ending : "");
    if (hadFocus && hasTurned) (hasEnded ? again : buttons[0])?.focus({ preventScroll: true });
  }
}
