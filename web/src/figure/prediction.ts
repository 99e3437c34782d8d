/** A lesson's prediction. It keeps back the text that explains it, and is asked only once. */

import type { Prediction } from "../generated";
import { findAll } from "../ui/dom";
import type { Figure } from "./figure";
import { Question } from "./question";

export function mountPrediction(figure: Figure, prediction: Prediction): void {
  const { root, player, data } = figure;
  const kept = [...findAll(root, ".knobs, [data-open]"), ...figure.explanation];
  const question = new Question(root, player, kept, () => prediction);
  question.ask(data.step);
  question.answered.on((guess) => figure.remember(guess));
  const { guess, said } = figure.remembered;
  if (typeof guess === "string" && typeof said === "string") {
    question.reply({ guess, said });
    player.seek(Infinity);
  }
}
