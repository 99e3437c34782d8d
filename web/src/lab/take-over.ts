/** The reader as scheduler: at any step, they pick who moves next. */

import type { Choice } from "../generated";
import { isPlainKey, isTyping } from "../player/keys";
import type { Player } from "../player/player";
import { scrollClearOfTransport } from "../player/viewport";
import { closestTarget, find, findAll, make, setAvailable, setText } from "../ui/dom";
import { warn } from "../ui/notices";
import { Queue } from "../ui/queue";
import type { Session } from "./session";
import "./take-over.css";

export class TakeOver {
  private readonly toggle: HTMLElement;
  private readonly panel: HTMLElement;
  private readonly list: HTMLElement;
  /** Shows what a move would do, where the buttons are too small for that text. */
  private readonly preview: HTMLElement;
  /** Where each choice was made from. */
  private undoStack: { schedule: string[]; step: number }[] = [];
  private readonly choices = new Queue();
  private buttons: HTMLButtonElement[] = [];
  /** The button that has the focus. A new run replaces the buttons, and must restore it. */
  private focused?: Element | null;
  private following = false;

  constructor(
    private readonly session: Session,
    private readonly player: Player,
    /** Called when the reader takes over, since other schedules need Python. */
    private readonly prepare: () => void,
  ) {
    this.toggle = find(player.root, "[data-take-over]");
    this.panel = find(player.root, ".take-over");
    this.list = find(this.panel, ".choices");
    this.preview = find(this.panel, ".preview");
    this.toggle.onclick = () => {
      this.setOpen(!this.isOpen);
      scrollClearOfTransport(this.player.root);
    };
    find(this.panel, "[data-undo]").onclick = () => this.inTurn(() => this.undo());
    find(this.panel, "[data-rest]").onclick = () => this.inTurn(() => this.letTheRestRun());
    document.addEventListener("keydown", (event) => this.press(event));
    for (const name of ["focusin", "pointerdown"])
      document.addEventListener(name, (event) => {
        this.focused = closestTarget(event, ".choices button");
      });
    player.moved.on(() => this.show());
    session.loaded.on(() => {
      // A run that came from anywhere else has no choices to undo.
      if (!this.following) {
        this.undoStack = [];
        this.keepHeight(false);
      }
      this.show();
    });
  }

  get isOpen(): boolean {
    return !this.panel.hidden;
  }

  /** Whether the reader has chosen any step of the run on screen. */
  get hasChosen(): boolean {
    return this.undoStack.length > 0;
  }

  setOpen(open: boolean): void {
    this.panel.hidden = !open;
    this.toggle.setAttribute("aria-expanded", String(open));
    this.place([]);
    this.keepHeight(false);
    if (!open) return;
    this.player.pause();
    this.prepare();
    this.show();
  }

  /**
   * A quick reader can choose faster than Python answers. Each choice waits for the one before it.
   */
  private inTurn(action: () => unknown): void {
    this.choices.add(action).catch(warn);
  }

  private async choose(actor: string): Promise<void> {
    await this.session.settled();
    if (this.session.waiting)
      return warn("Taking over this run needs Python, which is not running.");
    const { run, schedule, frames } = this.session.scene;
    const { step } = this.player;
    if (!frames[step]?.choices.some((choice) => choice.actor === actor)) return;
    const branch = [...schedule.slice(0, step), actor];
    if (schedule[step] !== actor && !(await this.follow(branch, step))) return;
    this.undoStack.push({ schedule: run.schedule, step });
    this.player.seek(step + 1);
    scrollClearOfTransport(this.player.root);
  }

  private async undo(): Promise<void> {
    const last = this.undoStack.pop();
    if (last) await this.follow(last.schedule, last.step);
    this.show();
  }

  private async follow(schedule: string[], step: number): Promise<boolean> {
    const { scene } = this.session;
    this.following = true;
    this.keepHeight(true);
    try {
      const opening = this.session.open({ ...scene.run, schedule }, step);
      await Promise.race([opening, this.session.settled()]);
      if (this.session.wanted.schedule !== schedule || !this.session.waiting) return await opening;
      // Python has failed. A choice cannot wait for it, since the next depends on this one.
      this.session.withdraw();
      warn("That schedule needs Python, which is not running.");
      return false;
    } finally {
      this.following = false;
    }
  }

  /** A shorter picture would pull the buttons away from under the reader's pointer. */
  private keepHeight(isKept: boolean): void {
    const picture = find(this.player.root, ".picture");
    picture.style.minHeight = isKept ? `${picture.getBoundingClientRect().height}px` : "";
  }

  private letTheRestRun(): void {
    if (this.player.step < this.player.lastStep) this.player.play();
  }

  private press(event: KeyboardEvent): void {
    if (this.panel.offsetParent === null || !isPlainKey(event) || isTyping(event)) return;
    if (/^[1-9]$/.test(event.key)) this.buttons.find(({ value }) => value === event.key)?.click();
  }

  private show(): void {
    const { frames, recorded } = this.session.scene;
    this.toggle.hidden = recorded !== null;
    if (recorded !== null) this.setOpen(false);
    if (!this.isOpen) return;

    const choices = frames[this.player.step]?.choices ?? [];
    const focused = this.buttons.indexOf(this.focused as HTMLButtonElement);
    const undo = find(this.panel, "[data-undo]");
    this.place(choices);
    if (focused >= 0)
      (this.buttons[focused] ?? this.buttons[0] ?? undo).focus({ preventScroll: true });
    find(this.panel, "h2").textContent =
      choices.length > 0 ? "Who moves next?" : "The run is over.";
    setAvailable(undo, this.undoStack.length > 0);
    setAvailable(find(this.panel, "[data-rest]"), choices.length > 0);
  }

  /** An actor's button sits on its code, if the page shows that. */
  private place(choices: Choice[]): void {
    const code = this.player.root.querySelector(".picture .code");
    const cards =
      code && getComputedStyle(code).display !== "none" ? findAll(code, "[data-actor]") : [];
    this.panel.classList.toggle("on-code", cards.length > 0);
    this.preview.textContent = "";
    for (const button of this.buttons) button.remove();
    const nearby = find(this.panel, ".nearby");
    nearby.replaceChildren();
    this.buttons = choices.map((choice) => {
      const card = cards.find(({ dataset }) => dataset.actor === choice.actor);
      const button = this.button(choice);
      (card ? find(card, ".choices") : this.list).append(button);
      const { className, onclick, onpointerenter, onpointerleave } = button;
      const same = { className, onclick, onpointerenter, onpointerleave, tabIndex: -1 };
      if (card) nearby.append(make("button", same, choice.name));
      return button;
    });
  }

  private button({ actor, name, tone, text, key }: Choice): HTMLButtonElement {
    const preview = (words: string) => () => setText(this.preview, words);
    // The style sheet writes the key, because a button's name must hold all of its text.
    const shortcut = make("kbd", {});
    shortcut.dataset.key = key;
    return make(
      "button",
      {
        className: `tone-${tone}`,
        value: key,
        ariaLabel: `Move ${name}. ${text}`,
        ariaKeyShortcuts: key,
        onclick: () => this.inTurn(() => this.choose(actor)),
        onpointerenter: preview(text),
        onpointerleave: preview(""),
        onfocus: preview(text),
        onblur: preview(""),
      },
      shortcut,
      make("b", {}, name),
      make("span", {}, text),
    );
  }
}
