/** The settings form. The build writes its controls; Python judges its values. */

import type { LabConfig } from "../generated";
import { closestTarget, find, findAll, setProblem } from "../ui/dom";
import type { Session } from "./session";
import type { PageState } from "./state";

/** This pause is long enough for the reader to type the rest of a number. */
const TYPING_PAUSE_MS = 350;

const LOCK_REASONS = { challenge: "Fixed by the challenge.", embed: "Fixed by this page." };
type Owner = keyof typeof LOCK_REASONS;

const TYPED = "[type=number], [type=text]";
const ROOM_BESIDE = matchMedia("(min-width: 62.01rem)");

/** A decimal keeps the reader's spelling: "0.0" may be the start of "0.05". */
function holds(control: HTMLInputElement, value: string | undefined): boolean {
  return control.step === "any" ? control.valueAsNumber === Number(value) : control.value === value;
}

export class Settings {
  /** The settings that each lock leaves free. */
  private readonly locks = new Map<Owner, string[]>();
  private typing?: number;

  constructor(
    readonly form: HTMLFormElement,
    private readonly config: LabConfig,
    private readonly session: Session,
    private readonly state: PageState,
  ) {
    this.fold();
    ROOM_BESIDE.addEventListener("change", () => this.fold());
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = (event) => this.send(event);
    form.oninput = (event) => {
      this.endTyping();
      // The reader may be about to type into an empty field. It is judged only when the reader
      // leaves it.
      if (closestTarget<HTMLInputElement>(event, TYPED)?.value) {
        this.typing = setTimeout(() => this.send(event), TYPING_PAUSE_MS);
      }
    };
    find(form, "[data-reset]").onclick = () => this.reset();
    find(form, ".chosen-order button").onclick = () => {
      // The button is about to vanish.
      find(form, "[data-reset]").focus();
      session.change({}, []);
    };
    session.loaded.on(() => this.show());
    for (const signal of [state.opened, state.failed]) signal.on(() => this.showAfresh());
    session.refused.on(({ parameter, message }) => this.complain(parameter ?? "", message));
    this.show();
  }

  get names(): string[] {
    return findAll(this.form, "[data-setting]").map((field) => field.dataset.setting ?? "");
  }

  /** The first control whose text is not the run's: it is empty, refused or still being typed. */
  get unaccepted(): HTMLInputElement | undefined {
    const { values } = this.session.scene;
    return findAll<HTMLInputElement>(this.form, TYPED).find((c) => !holds(c, values[c.name]));
  }

  /** The settings are open beside the picture, on one line, or when a lock leaves some free. */
  fold(): void {
    const { form } = this;
    const beside = ROOM_BESIDE.matches && !form.closest(".expanded");
    const hasFreeSettings = [...this.locks.values()].some((free) => free.length > 0);
    find<HTMLDetailsElement>(form, "details").open =
      beside || hasFreeSettings || !!form.closest(".few-settings, .compact");
  }

  /**
   * Locks all settings except those in `free`, which are unfolded. Without `free`, it removes the
   * lock.
   */
  lock(owner: Owner, free: string[] | undefined): void {
    if (free) this.locks.set(owner, free);
    else this.locks.delete(owner);
    this.show();
    for (const fold of findAll<HTMLDetailsElement>(this.form, "details")) {
      if (free && fold.querySelector("[data-setting]:not(.locked)")) fold.open = true;
    }
  }

  isLockedBy(owner: Owner): boolean {
    return this.locks.has(owner);
  }

  private send(event: Event): void {
    this.endTyping();
    const control = event.target as HTMLInputElement;
    const value = control.type === "checkbox" ? String(control.checked) : control.value;
    this.complain(control.name, "");
    if (value === this.wanted(control.name)) return;
    this.session.change({ [control.name]: value });
    this.show();
  }

  private reset(): void {
    const { params, schedule } = this.state.home;
    const free = this.names.filter((name) => !this.lockOn(name));
    const values = free.map((name) => [name, params[name] ?? this.config.defaults[name] ?? ""]);
    this.session.change(Object.fromEntries(values), schedule);
    this.showAfresh();
  }

  /** Shows the run's values, in place of any that were being typed. */
  private showAfresh(): void {
    this.endTyping();
    this.show();
  }

  private endTyping(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
  }

  /** Shows the values of the run that is wanted, whether or not it has arrived. */
  private show(): void {
    const { waiting, scene, wanted } = this.session;
    const { values, idle, decided } = scene;
    for (const name of this.names) {
      const field = this.field(name);
      const overruled = waiting ? undefined : decided[name];
      const reason =
        this.lockOn(name) ?? (overruled && "The chosen schedule decides this.") ?? idle[name];
      const value = waiting ? this.wanted(name) : (overruled ?? values[name]);
      find(field, ".why").textContent = reason ?? "";
      field.classList.toggle("locked", this.lockOn(name) !== undefined);
      this.complain(name, "");
      for (const control of findAll<HTMLInputElement>(field, "input")) {
        control.disabled = reason !== undefined;
        if (control.type === "radio") control.checked = control.value === value;
        else if (control.type === "checkbox") control.checked = value === "true";
        else if (this.typing === undefined && !holds(control, value)) control.value = value ?? "";
      }
      for (const meaning of findAll(field, "[data-meaning]")) {
        meaning.hidden = meaning.dataset.meaning !== value;
      }
      // A changed setting must not be hidden in a closed section.
      const fold = field.closest<HTMLDetailsElement>("details.more");
      if (fold && value !== this.config.defaults[name]) fold.open = true;
    }
    find(this.form, ".chosen-order").hidden = wanted.schedule.length === 0;
    // Folded away, the form still names its main setting.
    find(this.form, ".gist").textContent =
      this.form.querySelector("[type=radio]:checked + span")?.textContent ?? "";
  }

  private complain(name: string, message: string): void {
    if (!this.names.includes(name)) return;
    const field = this.field(name);
    const control = find<HTMLInputElement>(field, "input");
    // The message stands beside the setting's label, so it need not name the setting.
    const labelled = message.replace(new RegExp(`^${name}\\b`), "This");
    setProblem(control, find(field, ".problem"), labelled);
  }

  private wanted(name: string): string | undefined {
    return this.session.wanted.params[name] ?? this.config.defaults[name];
  }

  private lockOn(name: string): string | undefined {
    const [owner] = [...this.locks].find(([, free]) => !free.includes(name)) ?? [];
    return owner && LOCK_REASONS[owner];
  }

  private field(name: string): HTMLElement {
    return find(this.form, `[data-setting="${name}"]`);
  }
}
