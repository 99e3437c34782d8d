/** A guess before a figure moves. Until it is made, nothing gives the end away. */

import type { Prediction } from "../generated";
import type { Player } from "../player/player";
import { find, findAll, prefersStillness, setText } from "../ui/dom";
import { Signal } from "../ui/signal";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)$/;

export interface Guess {
  guess: string;
  /** The guess as the reader saw it. It is empty if they chose not to guess. */
  said: string;
}

export class Question {
  readonly answered = new Signal<Guess>();
  /** The step at which the true answer is told. */
  answerStep = (): number => this.player.lastStep;
  /** False while the reader looks at another run than the one that they were asked about. */
  isAboutThisRun = (): boolean => true;
  /** The step at which the player is held, while the question is open. */
  private heldAt?: number;
  /** The reply, before the answer's step has been seen and afterwards. */
  private replies?: { before: string; after: string };
  private isTold = false;

  /** `root` holds the markup of the `ask` macro. `kept` cannot be used until the guess is made. */
  constructor(
    private readonly root: HTMLElement,
    private readonly player: Player,
    private readonly kept: HTMLElement[],
    private readonly prediction: (guess: string) => Prediction,
  ) {
    const { limit } = player;
    player.limit = () => this.heldAt ?? limit();
    for (const button of findAll<HTMLButtonElement>(root, "[data-guess]")) {
      button.onclick = () => this.answer({ guess: button.value, said: button.textContent ?? "" });
    }
    find(root, "[data-skip]").onclick = () => this.answer({ guess: "", said: "" });
    const field = root.querySelector<HTMLInputElement>(".guesses input");
    if (field) {
      find(root, "[data-check]").onclick = () => this.check(field);
      field.oninput = () => field.setCustomValidity("");
      field.onkeydown = (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault(); // It would go on to press the button that gets the focus.
        this.check(field);
      };
    }
    player.moved.on(() => this.showReply());
  }

  /** Holds the player at a step until the reader has guessed. Undefined withdraws the question. */
  ask(step: number | undefined): void {
    this.replies = undefined;
    this.isTold = false;
    this.root.classList.remove("right");
    this.hold(step);
  }

  reply({ guess, said }: Guess): void {
    const { truth, answers, result } = this.prediction(guess);
    const words = NUMBER.test(said) || /^“.*”$/.test(said) ? said : `“${said.replace(/\.$/, "")}”`;
    const isRight = guess === truth;
    const text = said
      ? `You said ${words}. ${answers[guess] ?? answers.wrong}`
      : "Watch what happens.";
    this.replies = { before: text, after: isRight ? text : said ? `${text} ${result}` : result };
    this.root.classList.toggle("right", isRight);
    this.hold(undefined);
  }

  private showReply(): void {
    const { root, player, replies } = this;
    const isElsewhere = replies !== undefined && !this.isAboutThisRun();
    if (replies && !isElsewhere && player.step >= this.answerStep()) this.isTold = true;
    const isOpen = this.heldAt !== undefined || (replies !== undefined && !this.isTold);
    root.classList.toggle("unseen", isOpen && !isElsewhere);
    root.classList.toggle("other-run", isElsewhere);
    const reply = this.isTold ? replies?.after : replies?.before;
    setText(find(root, ".reply [role=status]"), (!isElsewhere && reply) || "");
  }

  private check(field: HTMLInputElement): void {
    const text = field.value.normalize("NFKC").trim().replace("−", "-").replace(",", ".");
    field.setCustomValidity(NUMBER.test(text) ? "" : "Type a number, such as 3.");
    if (!field.reportValidity()) return;
    const known = Object.keys(this.prediction(text).answers).find(
      (it) => Number(it) === Number(text),
    );
    this.answer({ guess: known ?? text, said: String(Number(text)) });
  }

  private answer(guess: Guess): void {
    this.answered.emit(guess);
    this.reply(guess);
    this.player.focus();
    this.player.playOn();
    bringIntoView(this.player);
  }

  private hold(step: number | undefined): void {
    this.heldAt = step;
    this.root.classList.toggle("replied", step === undefined);
    this.player.seek(this.player.step);
    conceal(this.kept, step !== undefined);
  }
}

/** A run that is about to play must be seen. In a frame, this scrolls the host page too. */
export function bringIntoView({ root }: Player): void {
  const behavior = prefersStillness() ? "instant" : "smooth";
  find(root, ".screen").scrollIntoView({ block: "nearest", behavior });
}

export function conceal(elements: HTMLElement[], isConcealed: boolean): void {
  for (const element of elements) {
    element.inert = isConcealed;
    element.classList.toggle("kept-back", isConcealed);
  }
}
