/** The reader chooses who moves. Each choice picks among runs that were drawn ahead of time. */

import type { FigureRun } from "../generated";
import { find, findAll, setAvailable, setText } from "../ui/dom";
import { warn } from "../ui/notices";
import type { Figure } from "./figure";

/** The reader chooses every step up to `until`. */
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
  for (const button of buttons) button.onclick = () => choose(button.value).catch(warn);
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

  /** A run that has gone as the one on screen has, and in which `actor` moves next. */
  function branch(actor: string): FigureRun | undefined {
    const { step } = player;
    const { moves, values } = figure.run;
    const wanted = [...moves.slice(0, step).map((move) => move.actor), actor];
    if (step >= until) return undefined;
    return [figure.run, ...(runs ?? [])].find(
      (run) =>
        JSON.stringify(run.values) === JSON.stringify(values) &&
        wanted.every((who, index) => run.moves[index]?.actor === who),
    );
  }

  async function choose(actor: string): Promise<void> {
    await figure.runs();
    const { step } = player;
    const run = branch(actor);
    if (!run) return;
    chosen = { run, steps: step + 1 };
    figure.show(run, step);
    player.seek(step + 1);
    if (step + 1 === until) figure.playOn();
  }

  function show(): void {
    const { hasEnded, run } = figure;
    for (const button of buttons) {
      const move = branch(button.value)?.moves[player.step];
      setAvailable(button, move !== undefined || !runs);
      setText(find(button, "span"), move?.action.replaceAll("_", " ") ?? "");
    }
    const hadFocus = find(root, ".ask").contains(document.activeElement);
    const hasTurned = root.classList.contains("replied") !== hasEnded;
    root.classList.toggle("replied", hasEnded);
    setText(find(root, ".reply [role=status]"), hasEnded ? run.ending : "");
    if (hadFocus && hasTurned) (hasEnded ? again : buttons[0])?.focus({ preventScroll: true });
  }
}
