/** A view's own form, in which the reader makes moves. Playback waits while they edit. */

import { closestTarget, findAll, make, setProblem, setText } from "../ui/dom";
import { sendInput } from "./inputs";
import type { LabPage } from "./page";

/** Typing counts as finished this long after the last keystroke. */
const TYPING_MS = 1500;

export function mountReaderForm({ config, engine, session, player, state }: LabPage): void {
  const editsParam = config.editsParam ?? "";
  if (!editsParam) return;
  const { root } = player;
  let composing = false;
  let typing: number | undefined;
  /** Keystrokes in one field, at one place in the story, make one move until the focus leaves. */
  let burst: { field: string; mark: number; isInRun: boolean } | undefined;
  /** Fields that hold text which Python refused: why, and at which step. */
  const refusals = new Map<string, { message: string; step: number }>();
  const markHere = () => session.scene.frames[player.step]?.mark ?? 0;

  root.addEventListener("input", typed);
  for (const type of ["compositionstart", "compositionend"]) {
    root.addEventListener(type, (event) => {
      composing = type === "compositionstart";
      typed(event);
    });
  }
  root.addEventListener("focusout", (event) => closestTarget(event, "[data-field]") && endBurst());
  root.addEventListener("click", clicked);
  // Browsers differ in which of these they send for a selection inside a field.
  for (const type of ["selectionchange", "select", "focusin"]) {
    document.addEventListener(type, () => root.contains(document.activeElement) && show());
  }
  state.opened.on(() => {
    refusals.clear();
    endBurst();
  });
  for (const signal of [state.changed, player.toggled, engine.changed]) signal.on(show);
  session.loaded.on(({ refused }) => {
    for (const [field, message] of Object.entries(refused)) {
      refusals.set(field, { message, step: player.step });
    }
    if (burst) burst.isInRun = !refusals.has(burst.field);
  });
  show();

  function typed(event: Event): void {
    const control = closestTarget<HTMLInputElement>(event, "[data-field]");
    if (!control) return;
    const [field, mark] = [control.dataset.field ?? "", markHere()];
    clearTimeout(typing);
    typing = setTimeout(() => {
      typing = undefined;
      show();
    }, TYPING_MS);
    if (burst?.field !== field || burst.mark !== mark) {
      burst = { field, mark, isInRun: false };
    }
    if (!composing) {
      const continues = burst.isInRun;
      sendInput(session, { mark, action: "set", field, value: control.value, continues });
      refusals.delete(field);
    }
    show();
  }

  function endBurst(): void {
    clearTimeout(typing);
    typing = burst = undefined;
    show();
  }

  function clicked(click: MouseEvent): void {
    const { action, target, clear } = closestTarget(click, "button")?.dataset ?? {};
    if (clear === undefined && !(action && target)) return;
    // These buttons vanish, so the focus needs somewhere to go.
    player.focus();
    // A double click's second half would land on the offer that has moved into this one's place.
    if (click.detail > 1 && action !== "undo") return;
    if (!action || !target) clearEdits();
    else act(action, target);
  }

  function act(action: string, field: string): void {
    const before = state.current;
    sendInput(session, { mark: markHere(), action, field, value: "", continues: false });
    if (action === "undo")
      state.offerUndo("That edit is undone.", () => state.navigate(before), "Redo");
  }

  function clearEdits(): void {
    const before = state.current;
    const edits = state.home.params[editsParam] ?? config.defaults[editsParam] ?? "";
    refusals.clear();
    session.change({ [editsParam]: edits }, before.run.schedule, []);
    state.offerUndo("Your edits are cleared.", () => state.navigate(before));
  }

  function show(): void {
    const frames = session.scene.frames.slice(0, player.step + 1);
    const values: Record<string, string> = Object.assign({}, ...frames.map((f) => f.fields));
    let isEditing = false;
    let isSelecting = false;
    for (const control of findAll<HTMLInputElement>(root, "[data-field]")) {
      const field = control.dataset.field ?? "";
      const hasFocus = control === document.activeElement;
      const focused = hasFocus && burst?.field === field;
      const isTyping = focused && (composing || typing !== undefined);
      if (!focused && refusals.get(field)?.step !== player.step) refusals.delete(field);
      const wrong = refusals.get(field);
      const sent = session.inputs.filter(
        (input) => input.action === "set" && input.field === field,
      );
      control.closest("[data-fields]")?.toggleAttribute("hidden", values[field] === undefined);
      // The start of a good value, such as "1,2", gets no error message while it is being typed.
      complain(control, isTyping ? "" : (wrong?.message ?? ""));
      if (!isTyping && !wrong) replaceText(control, sent.at(-1)?.value ?? values[field] ?? "");
      isEditing ||= isTyping || (focused && wrong !== undefined);
      // Selected text is about to be typed over, so no step may change it first.
      isSelecting ||= hasFocus && control.selectionStart !== control.selectionEnd;
    }
    const isAnswerDue = session.inputs.length > 0 && engine.status !== "failed";
    const reason =
      (isEditing && "while you type") ||
      (isSelecting && "while text is selected") ||
      (isAnswerDue && "for Python to take in your edit");
    player.hold(reason !== false);
    setText(
      root.querySelector(".typing"),
      player.playing && reason ? `Playback waits ${reason}.` : "",
    );

    const isUntouched = session.wanted.params[editsParam] === state.home.params[editsParam];
    root.querySelector(".panel-action")?.toggleAttribute("hidden", isUntouched);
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
  if (control !== document.activeElement) return;
  // An end of the selection that was at the end of the text stays there. Any other keeps its place.
  const moved = (place: number | null) => (place === value.length ? text.length : place);
  control.setSelectionRange(moved(start), moved(end));
}
