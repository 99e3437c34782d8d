/** A guess before the figure moves. Until it is made, nothing gives the end away. */

import type { Prediction } from "../generated";
import { find, findAll, setText } from "../ui/dom";
import type { Figure } from "./figure";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;

export function mountPrediction(figure: Figure, prediction: Prediction): void {
  const { root, player, data } = figure;
  const { truth, answers, result } = prediction;
  const status = find(root, ".reply [role=status]");
  const field = root.querySelector<HTMLInputElement>(".guesses input");
  const kept = [...findAll(root, ".knobs, [data-open]"), ...explanationOf(root)];
  let reply = "";
  let isRight = false;

  keepBack(true);
  root.classList.add("unseen");
  for (const button of findAll<HTMLButtonElement>(root, "[data-guess]")) {
    button.onclick = () => answer(button.value, button.textContent ?? "");
  }
  find(root, "[data-skip]").onclick = () => reveal("Watch what happens.");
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

  function check(typed: HTMLInputElement): void {
    const text = typed.value.normalize("NFKC").trim().replace("−", "-").replace(",", ".");
    typed.setCustomValidity(NUMBER.test(text) ? "" : "Type a number, such as 3.");
    if (!typed.reportValidity()) return;
    const guess = Object.keys(answers).find((key) => Number(key) === Number(text));
    answer(guess ?? text, String(Number(text)));
  }

  function answer(guess: string, said: string): void {
    isRight = guess === truth;
    root.dataset.guess = isRight ? "right" : "wrong";
    const words = NUMBER.test(said) ? said : `“${said.replace(/\.$/, "")}”`;
    reveal(`You said ${words}. ${answers[guess] ?? answers.wrong}`);
  }

  function reveal(text: string): void {
    reply = text;
    keepBack(false);
    setText(status, reply);
    player.focus();
    figure.playOn();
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
