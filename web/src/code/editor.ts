/** The editor of the playground and of a code challenge. It is a text area until CodeMirror loads. */

import type { LitLine } from "../generated";
import { loadData } from "../ui/assets";
import { find, findAll } from "../ui/dom";
import { Signal } from "../ui/signal";
import type { createField, Field } from "./codemirror";
import "./code.css";

/** Every line number is that of the whole program, of which the editor may hold only a part. */
export class Editor {
  readonly changed = new Signal();
  readonly firstLine: number;
  /** The code that the page came with. */
  readonly starter: string;
  private readonly area: HTMLTextAreaElement;
  private field?: Field;
  private loading?: Promise<void>;

  /** `root` is the markup of the `editor` macro. Ctrl+Enter calls `run`. */
  constructor(
    readonly root: HTMLElement,
    private readonly run: () => void,
  ) {
    this.area = find(root, "textarea");
    this.starter = this.area.defaultValue;
    this.firstLine = Number(root.dataset.firstLine);
    this.area.oninput = () => this.changed.emit();
    this.area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
    };
  }

  get code(): string {
    return this.field?.read() ?? this.area.value;
  }

  set code(code: string) {
    if (code === this.code) return;
    if (this.field) this.field.write(code);
    else this.area.value = code;
    this.changed.emit();
  }

  /** Puts CodeMirror in the text area's place. If it cannot be fetched, the text area stays. */
  load(): void {
    this.loading ??= loadData<typeof createField>(this.root.dataset.script ?? "").then(
      (create) => this.replaceArea(create),
      () => (this.loading = undefined),
    );
  }

  has(line: number | null): line is number {
    const index = (line ?? 0) - this.firstLine;
    return index >= 0 && index < this.code.split("\n").length;
  }

  /** Highlights a mistake until the code next changes. */
  mark(line: number | null): void {
    this.field?.mark(this.has(line) ? line : null);
  }

  /** Shows where each actor is, until the code next changes. False if a text area cannot. */
  light(lines: LitLine[]): boolean {
    this.field?.light(lines.filter(({ line }) => this.has(line)));
    return this.field !== undefined;
  }

  /** Takes the focus, with the caret at the end of a line. */
  goTo(line: number): void {
    const end = this.code.split("\n", line - this.firstLine + 1).join("\n").length;
    if (this.field) this.field.focusAt(end);
    else {
      this.area.setSelectionRange(end, end);
      this.area.focus();
    }
  }

  private replaceArea(create: typeof createField): void {
    const { area, firstLine, run } = this;
    const changed = () => this.changed.emit();
    const options = { label: area.ariaLabel ?? "", firstLine, run, changed };
    const field = create(find(this.root, ".field"), area.value, options);
    this.field = field;
    if (document.activeElement === area) field.focusAt(area.selectionStart);
    area.remove();
    for (const button of findAll(this.root, "[data-indent]")) {
      button.hidden = false;
      button.onmousedown = (event) => event.preventDefault(); // A phone's keyboard stays up.
      button.onclick = () => field.indent(button.dataset.indent === "more");
    }
  }
}
