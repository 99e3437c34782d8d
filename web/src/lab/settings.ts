/** The settings form. The build writes its controls; Python judges its values. */

import type { LabConfig } from "../generated";
import { closestTarget, find, findAll, setProblem } from "../ui/dom";
import type { Session } from "./session";
import type { PageState } from "./state";

/** Long enough to type the rest of a number. */
const TYPING_PAUSE_MS = 350;

const TYPED = "[type=number], [type=text]";
const ROOM_BESIDE = matchMedia("(min-width: 62.01rem)");

/** The settings are open where they stand beside the picture, or take only one line. */
export function foldSettings(form: HTMLElement): void {
  const beside = ROOM_BESIDE.matches && !form.closest(".expanded");
  find<HTMLDetailsElement>(form, "details").open = beside || form.closest(".few-settings") !== null;
}

/** A decimal keeps the reader's spelling: "0.0" may be on its way to "0.05". */
function holds(control: HTMLInputElement, value: string | undefined): boolean {
  return control.step === "any" ? control.valueAsNumber === Number(value) : control.value === value;
}

export class Settings {
  private readonly locks = new Map<string, { names: string[]; reason: string }>();
  private typing?: number;

  constructor(
    readonly form: HTMLFormElement,
    private readonly config: LabConfig,
    private readonly session: Session,
    private readonly state: PageState,
  ) {
    foldSettings(form);
    ROOM_BESIDE.addEventListener("change", () => foldSettings(form));
    form.onsubmit = (event) => event.preventDefault();
    form.onchange = (event) => this.send(event);
    form.oninput = (event) => {
      clearTimeout(this.typing);
      this.typing = undefined;
      // An empty field is on its way to a value. It is judged only when the reader leaves it.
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

  /** Fixes some settings on behalf of `owner`, in place of any that it fixed before. */
  lock(owner: string, names: string[] | undefined, reason: string): void {
    if (names) this.locks.set(owner, { names, reason });
    else this.locks.delete(owner);
    this.show();
  }

  isLockedBy(owner: string): boolean {
    return this.locks.has(owner);
  }

  private send(event: Event): void {
    clearTimeout(this.typing);
    this.typing = undefined;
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

  /** Drops whatever was being typed. */
  private showAfresh(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
    this.show();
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
      // A changed setting must not hide in a fold.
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
    // Beside its label, a setting needs no name.
    const labelled = message.replace(new RegExp(`^${name}\\b`), "This");
    setProblem(control, find(field, ".problem"), labelled);
  }

  private wanted(name: string): string | undefined {
    return this.session.wanted.params[name] ?? this.config.defaults[name];
  }

  private lockOn(name: string): string | undefined {
    return [...this.locks.values()].find((lock) => lock.names.includes(name))?.reason;
  }

  private field(name: string): HTMLElement {
    return find(this.form, `[data-setting="${name}"]`);
  }
}
