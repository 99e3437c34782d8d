/** `ui.prediction=show`: the reader guesses the verdict before the figure moves. */

import { Question } from "../figure/question";
import type { Prediction } from "../generated";
import { sameRun } from "../lab/link";
import type { LabPage } from "../lab/page";
import { find, findAll, readData } from "../ui/dom";

/** Returns the function to call when the options have changed, with the step of a new link. */
export function mountQuestion({ root, player, session }: LabPage): (step?: number) => void {
  const byVerdict = readData<Record<string, Prediction>>("predictions");
  const prediction = (guess: string) => {
    const { faults, verdict } = session.scene;
    return byVerdict[faults.includes(guess) ? guess : verdict] as Prediction;
  };
  const question = new Question(root, player, findAll(root, ".settings, .open"), prediction);
  let askedOf = session.scene.run;
  question.answered.on(() => {
    askedOf = session.scene.run;
  });
  question.isAboutThisRun = () => sameRun(askedOf, session.scene.run);
  // While another run is loading, a guess would be judged against the wrong run.
  session.waited.on(() => {
    find(root, ".guesses").inert = session.waiting;
  });
  // A link to the last step would show the answer, so that question is asked at the start.
  player.moved.on(() => {
    const isAtEnd = player.step > 0 && player.step === session.scene.schedule.length;
    if (isAtEnd && !session.waiting && root.matches(".figure:not(.replied)")) question.ask(0);
  });
  let wasWanted = false;
  return (step) => {
    const isWanted = document.documentElement.dataset.prediction === "show";
    if (isWanted === wasWanted && (step === undefined || !isWanted)) return;
    wasWanted = player.showsWholeLength = isWanted;
    root.classList.toggle("figure", isWanted);
    question.ask(isWanted ? (step ?? session.wantedStep) : undefined);
  };
}
