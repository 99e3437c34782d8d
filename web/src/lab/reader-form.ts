/** A view's own form, in which the reader makes moves. Playback waits while they type. */

import { closestTarget, findAll, make, setProblem, setText } from "../ui/dom";
import { offer } from "../ui/notices";
import { sendInput, waitingInputs } from "./inputs";
import type { LabPage } from "./page";

/** This long after a keystroke, the reader has stopped typing. */
const TYPING_MS = 1500;

export class ReaderForm {
  private composing = false;
  private typing?: number;
  /** Keystrokes in one field, at one place in the story, make one move until the focus leaves. */
  private burst?: { field: string; mark: number; isInRun: boolean };
  /** Fields that hold text which Python refused: why, and at which step. */
  private readonly wrong = new Map<string, { message: string; step: number }>();

  constructor(private readonly page: LabPage) {
    const { engine, session, player, state } = page;
    const { root } = player;
    root.addEventListener("input", (event) => this.typed(event));
    root.addEventListener("compositionstart", (event) => this.composed(event, true));
    root.addEventListener("compositionend", (event) => this.composed(event, false));
    root.addEventListener(
      "focusout",
      (event) => closestTarget(event, "[data-field]") && this.endBurst(),
    );
    root.addEventListener("click", (event) => this.clicked(event));
    state.opened.on(() => {
      this.wrong.clear();
      this.endBurst();
    });
    state.changed.on(() => this.show());
    player.toggled.on(() => this.show());
    engine.changed.on(() => this.show());
    session.loaded.on(({ refused }) => {
      for (const [field, message] of Object.entries(refused)) {
        this.wrong.set(field, { message, step: player.step });
      }
      if (this.burst) this.burst.isInRun = !this.wrong.has(this.burst.field);
    });
    this.show();
  }

  private get mark(): number {
    return this.page.session.scene.frames[this.page.player.step]?.mark ?? 0;
  }

  private composed(event: Event, composing: boolean): void {
    this.composing = composing;
    this.typed(event);
  }

  private typed(event: Event): void {
    const control = closestTarget<HTMLInputElement>(event, "[data-field]");
    if (!control) return;
    const [field, { mark }] = [control.dataset.field ?? "", this];
    clearTimeout(this.typing);
    this.typing = setTimeout(() => {
      this.typing = undefined;
      this.show();
    }, TYPING_MS);
    if (this.burst?.field !== field || this.burst.mark !== mark) {
      this.burst = { field, mark, isInRun: false };
    }
    if (!this.composing) {
      const continues = this.burst.isInRun;
      sendInput(this.page.session, { mark, action: "set", field, value: control.value, continues });
      this.wrong.delete(field);
    }
    this.show();
  }

  private endBurst(): void {
    clearTimeout(this.typing);
    this.typing = this.burst = undefined;
    this.show();
  }

  private clicked(click: MouseEvent): void {
    const { action, target, clear } = closestTarget(click, "button")?.dataset ?? {};
    if (clear === undefined && !(action && target)) return;
    // These buttons vanish, so the focus needs somewhere to go.
    this.page.player.focus();
    // A double click's second half would land on the offer that has moved into this one's place.
    if (click.detail > 1 && action !== "undo") return;
    if (!action || !target) this.clear();
    else this.send(action, target);
  }

  private send(action: string, field: string): void {
    const before = this.page.state.current;
    sendInput(this.page.session, { mark: this.mark, action, field, value: "", continues: false });
    if (action === "undo")
      offer("That edit is undone.", "Redo", () => this.page.state.replace(before));
  }

  private clear(): void {
    const { config, session, state } = this.page;
    const before = state.current;
    const name = config.editsParam ?? "";
    const edits = state.home.params[name] ?? config.defaults[name] ?? "";
    this.wrong.clear();
    session.change({ [name]: edits }, before.run.schedule, null);
    offer("Your edits are cleared.", "Undo", () => state.replace(before));
  }

  private show(): void {
    const { config, engine, session, player, state } = this.page;
    const frames = session.scene.frames.slice(0, player.step + 1);
    const values: Record<string, string> = Object.assign({}, ...frames.map((f) => f.fields));
    let isMending = false;
    for (const control of findAll<HTMLInputElement>(player.root, "[data-field]")) {
      const field = control.dataset.field ?? "";
      const focused = control === document.activeElement && this.burst?.field === field;
      const isTyping = focused && (this.composing || this.typing !== undefined);
      if (!focused && this.wrong.get(field)?.step !== player.step) this.wrong.delete(field);
      const wrong = this.wrong.get(field);
      const sent = waitingInputs(session).filter(
        (input) => input.action === "set" && input.field === field,
      );
      control.closest("[data-fields]")?.toggleAttribute("hidden", values[field] === undefined);
      // Half of a good value, such as "1,2", earns no complaint.
      complain(control, isTyping ? "" : (wrong?.message ?? ""));
      if (!isTyping && !wrong) replaceText(control, sent.at(-1)?.value ?? values[field] ?? "");
      isMending ||= isTyping || (focused && wrong !== undefined);
    }
    const isAnswerDue = waitingInputs(session).length > 0 && engine.status !== "failed";
    player.hold(isMending || isAnswerDue);
    const reason = isMending ? "while you type" : "for Python to take in your edit";
    const waits = player.playing && (isMending || isAnswerDue);
    setText(player.root.querySelector(".typing"), waits ? `Playback waits ${reason}.` : "");

    const name = config.editsParam ?? "";
    const isUntouched = session.wanted.params[name] === state.home.params[name];
    player.root.querySelector(".panel-action")?.toggleAttribute("hidden", isUntouched);
  }
}

function complain(control: HTMLInputElement, message: string): void {
  if (!message && !control.hasAttribute("aria-invalid")) return;
  const row = control.closest("[data-fields]") ?? control;
  const place =
    row.querySelector<HTMLElement>(".problem") ??
    row.appendChild(make("p", { className: "problem", role: "alert" }));
  if (place.textContent !== message) setProblem(control, place, message);
}

function replaceText(control: HTMLInputElement, text: string): void {
  if (control.value === text) return;
  const { selectionStart: start, selectionEnd: end, value } = control;
  control.value = text;
  // A caret at the end stays at the end; any other stays where it was.
  if (control === document.activeElement && start !== value.length) {
    control.setSelectionRange(start, end);
  }
}
