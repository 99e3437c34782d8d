/** The reader chooses who moves. Each choice picks among the runs that the build drew. */

import type { ListedRun } from "../generated";
import { sameRun } from "../lab/link";
import { find, findAll, setAvailable, setText } from "../ui/dom";
import { Queue } from "../ui/queue";
import { type Figure, sameValues } from "./figure";
import { bringIntoView } from "./question";

/** The reader chooses every step up to `until`. `onTried` is called when they have made a run. */
export function mountByHand(figure: Figure, until: number, onTried: () => void): void {
  const { root, player, session, data } = figure;
  const buttons = findAll<HTMLButtonElement>(root, "[data-move]");
  const again = find(root, "[data-again]");
  const choices = new Queue();
  /**
   * This records how many steps are fixed under which settings, and whether the reader chose them
   * all.
   */
  let chosen = { values: figure.scene.values, steps: data.step, isOwn: true };

  player.limit = () => (chosen.steps < until ? chosen.steps : undefined);
  session.loaded.on(({ scene }) => sameValues(chosen.values, scene.values) || startAgain());
  root.classList.add("unseen");
  for (const button of buttons) button.onclick = () => inTurn(() => choose(button.value));
  find(root, "[data-skip]").onclick = () => inTurn(demonstrate);
  again.onclick = startAgain;
  player.moved.on(show);
  figure.indexed.on(show);
  startAgain();

  function startAgain(): void {
    chosen = { values: figure.scene.values, steps: data.step, isOwn: true };
    player.seek(data.step);
  }

  /** A quick reader can choose before the runs have arrived. */
  function inTurn(action: () => Promise<void>): void {
    choices.add(() => figure.loadAll().then(action)).catch(figure.warn);
  }

  /** The runs with the settings on screen. */
  function candidates(): ListedRun[] {
    return (
      figure.index?.runs.filter(({ run }) => sameValues(run.params, figure.scene.values)) ?? []
    );
  }

  /** A run that has gone as the one on screen has, and in which `actor` moves next. */
  function branch(actor: string): ListedRun | undefined {
    if (player.step >= until) return undefined;
    const wanted = [...figure.scene.run.schedule.slice(0, player.step), actor];
    return candidates().find(({ run }) => wanted.every((who, n) => run.schedule[n] === who));
  }

  /** Plays an order that reaches the goal, if these settings allow one. */
  async function demonstrate(): Promise<void> {
    const rank = ({ byHand }: ListedRun) => byHand?.rank ?? 0;
    const [best] = candidates().sort((one, other) => rank(other) - rank(one));
    chosen = { ...chosen, steps: until, isOwn: false };
    if (best) await session.open(best.run, data.step);
    playTheRest();
  }

  async function choose(actor: string): Promise<void> {
    const { step } = player;
    const next = branch(actor);
    if (!next) return;
    chosen = { ...chosen, steps: step + 1, isOwn: chosen.isOwn || step <= data.step };
    await session.open(next.run, step);
    player.seek(step + 1);
    if (step + 1 >= until || figure.hasEnded) playTheRest();
  }

  function playTheRest(): void {
    onTried();
    if (figure.hasEnded) return;
    player.focus();
    player.playOn();
    bringIntoView(player);
  }

  function show(): void {
    const { hasEnded, index, scene } = figure;
    for (const button of buttons) {
      const action = branch(button.value)?.byHand?.actions[player.step];
      setAvailable(button, action !== undefined || !index);
      setText(find(button, "span"), action ?? "");
    }
    const hadFocus = find(root, ".ask").contains(document.activeElement);
    const hasTurned = root.classList.contains("replied") !== hasEnded;
    root.classList.toggle("replied", hasEnded);
    const replies = candidates().find(({ run }) => sameRun(run, scene.run))?.byHand;
    const reply = chosen.isOwn ? replies?.chosenReply : replies?.shownReply;
    setText(find(root, ".reply [role=status]"), (hasEnded && reply) || "");
    if (hadFocus && hasTurned) (hasEnded ? again : buttons[0])?.focus({ preventScroll: true });
  }
}
