/** The reader as scheduler: at any step, they pick who moves next. */

import type { Choice } from "../generated";
import { isPlainKey, isTyping } from "../player/keys";
import type { Player } from "../player/player";
import { scrollClearOfTransport } from "../player/viewport";
import { find, findAll, make, setAvailable } from "../ui/dom";
import { warn } from "../ui/notices";
import { Queue } from "../ui/queue";
import type { Session } from "./session";

export class TakeOver {
  private readonly toggle: HTMLElement;
  private readonly panel: HTMLElement;
  private readonly list: HTMLElement;
  /** Where each choice was made from. */
  private undoStack: { schedule: string[]; step: number }[] = [];
  private readonly choices = new Queue();
  private following = false;

  constructor(
    private readonly session: Session,
    private readonly player: Player,
    /** Called when the reader takes over, since other orders need Python. */
    private readonly prepare: () => void,
  ) {
    this.toggle = find(player.root, "[data-take-over]");
    this.panel = find(player.root, ".take-over");
    this.list = find(this.panel, ".choices");
    this.toggle.onclick = () => {
      this.setOpen(!this.isOpen);
      scrollClearOfTransport(this.player.root);
    };
    find(this.panel, "[data-undo]").onclick = () => this.inTurn(() => this.undo());
    find(this.panel, "[data-rest]").onclick = () => this.inTurn(() => this.letTheRestRun());
    document.addEventListener("keydown", (event) => this.press(event));
    player.moved.on(() => this.show());
    session.loaded.on(() => {
      // A run that came from anywhere else has no choices to undo.
      if (!this.following) this.undoStack = [];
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
    if (!open) return;
    this.player.pause();
    this.prepare();
    this.show();
  }

  /** A quick reader can choose faster than Python answers. Each choice waits for the last. */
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
    try {
      const opening = this.session.open({ ...scene.run, schedule }, step);
      await Promise.race([opening, this.session.settled()]);
      if (this.session.wanted.schedule !== schedule || !this.session.waiting) return await opening;
      // Python has failed. A choice cannot wait for it, since the next depends on this one.
      this.session.withdraw();
      warn("That order of steps needs Python, which is not running.");
      return false;
    } finally {
      this.following = false;
    }
  }

  private letTheRestRun(): void {
    if (this.player.step < this.player.lastStep) this.player.play();
  }

  private press(event: KeyboardEvent): void {
    if (this.panel.offsetParent === null || !isPlainKey(event) || isTyping(event)) return;
    if (/^[1-9]$/.test(event.key))
      this.list.querySelector<HTMLElement>(`[value="${event.key}"]`)?.click();
  }

  private show(): void {
    const { frames, recorded } = this.session.scene;
    this.toggle.hidden = recorded !== null;
    if (recorded !== null) this.setOpen(false);
    if (!this.isOpen) return;

    const choices = frames[this.player.step]?.choices ?? [];
    const focused = findAll(this.list, "button").indexOf(document.activeElement as HTMLElement);
    const buttons = choices.map((choice) => this.button(choice));
    const undo = find(this.panel, "[data-undo]");
    this.list.replaceChildren(...buttons);
    if (focused >= 0) (buttons[focused] ?? buttons[0] ?? undo).focus({ preventScroll: true });
    find(this.panel, "h2").textContent =
      choices.length > 0 ? "Who moves next?" : "The run is over.";
    setAvailable(undo, this.undoStack.length > 0);
    setAvailable(find(this.panel, "[data-rest]"), choices.length > 0);
  }

  private button({ actor, name, tone, text, key }: Choice): HTMLElement {
    return make(
      "button",
      {
        className: `tone-${tone}`,
        value: key,
        onclick: () => this.inTurn(() => this.choose(actor)),
      },
      make("kbd", {}, key),
      make("b", {}, name),
      make("span", {}, text),
    );
  }
}
