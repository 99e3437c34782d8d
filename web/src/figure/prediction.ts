/** A guess before the figure moves. Until it is made, nothing gives the end away. */

import type { Prediction } from "../generated";
import { find, findAll, setText } from "../ui/dom";
import { parseObject, Store, shelfOfThisTab } from "../ui/storage";
import type { Figure } from "./figure";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;
const guesses = new Store(`statelab.guess.${location.pathname}.`, shelfOfThisTab);

export function mountPrediction(figure: Figure, prediction: Prediction): void {
  const { root, player, data } = figure;
  const { truth, answers, result } = prediction;
  const status = find(root, ".reply [role=status]");
  const field = root.querySelector<HTMLInputElement>(".guesses input");
  const kept = [...findAll(root, ".knobs, [data-open]"), ...explanationOf(root)];
  const key = `${root.getAttribute("aria-label")}.${find(root, ".question").textContent}`;
  let reply = "";
  let isRight = false;

  keepBack(true);
  root.classList.add("unseen");
  for (const button of findAll<HTMLButtonElement>(root, "[data-guess]")) {
    button.onclick = () => answer(button.value, button.textContent ?? "");
  }
  find(root, "[data-skip]").onclick = () => answer("", "");
  if (field) {
    find(root, "[data-check]").onclick = () => check(field);
    field.oninput = () => field.setCustomValidity("");
    field.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // It would go on to press the button that gets the focus.
      check(field);
    };
  }
  player.moved.on(() => {
    if (!reply || !figure.hasEnded) return;
    root.classList.remove("unseen");
    if (!isRight) setText(status, `${reply} ${result}`);
  });
  // A reader who reloads, or comes back from a link, is not asked again.
  const earlier = parseObject(guesses.read().get(key));
  if (typeof earlier.guess === "string" && typeof earlier.said === "string") {
    reveal(earlier.guess, earlier.said);
    player.seek(figure.run.scene.frames.length - 1);
  }

  function check(typed: HTMLInputElement): void {
    const text = typed.value.normalize("NFKC").trim().replace("−", "-").replace(",", ".");
    typed.setCustomValidity(NUMBER.test(text) ? "" : "Type a number, such as 3.");
    if (!typed.reportValidity()) return;
    const guess = Object.keys(answers).find((known) => Number(known) === Number(text));
    answer(guess ?? text, String(Number(text)));
  }

  /** `said` is the guess as the reader saw it. It is empty if they chose not to guess. */
  function answer(guess: string, said: string): void {
    guesses.write(key, JSON.stringify({ guess, said }));
    reveal(guess, said);
    player.focus();
    figure.playOn();
  }

  function reveal(guess: string, said: string): void {
    reply = "Watch what happens.";
    if (said) {
      isRight = guess === truth;
      root.dataset.guess = isRight ? "right" : "wrong";
      const words = NUMBER.test(said) ? said : `“${said.replace(/\.$/, "")}”`;
      reply = `You said ${words}. ${answers[guess] ?? answers.wrong}`;
    }
    keepBack(false);
    setText(status, reply);
  }

  function keepBack(isAsking: boolean): void {
    root.classList.toggle("replied", !isAsking);
    player.limit = () => (isAsking ? data.step : undefined);
    player.seek(player.step);
    for (const element of kept) {
      element.inert = isAsking;
      element.classList.toggle("kept-back", isAsking);
    }
  }
}

/** What follows a figure, up to the next heading or the next question. */
function explanationOf(element: Element): HTMLElement[] {
  const next = element.nextElementSibling;
  const isOver = next?.matches("h2, h3, h4, h5, h6, .onward, :has(.guesses)");
  return next instanceof HTMLElement && !isOver ? [next, ...explanationOf(next)] : [];
}
