/** A plain text area, which gives way to PyScript's editor once that has loaded. */

import type { LitLine } from "../generated";
import { find } from "../ui/dom";
import { Signal } from "../ui/signal";
import { adoptPyScriptEditor, type CodeField } from "./pyscript";

export class Editor {
  readonly changed = new Signal();
  private field: CodeField;

  constructor(root: HTMLElement, run: () => void) {
    const area = find<HTMLTextAreaElement>(root, "textarea");
    const host = find(root, ".pyscript");
    const changed = () => this.changed.emit();
    this.field = plainField(area, changed, run);
    adoptPyScriptEditor(host, { label: area.ariaLabel ?? "", changed, run }).then(
      (takeOver) => {
        const focused = document.activeElement === area;
        host.hidden = false;
        this.field = takeOver(area.value, focused ? area.selectionStart : undefined);
        area.remove();
      },
      // The text area can do all that matters.
      (error) => console.warn("PyScript's editor did not load.", error),
    );
  }

  get code(): string {
    return this.field.read();
  }

  set code(code: string) {
    if (code !== this.code) this.field.write(code);
  }

  /** Highlights a line until the code next changes. */
  mark(line: number | null): void {
    this.field.mark?.(line === null ? null : this.startOf(line));
  }

  /** Shows where each actor is, until the code next changes. False if this editor cannot. */
  light(lines: LitLine[]): boolean {
    this.field.light?.(lines);
    return this.field.light !== undefined;
  }

  goTo(line: number): void {
    this.field.focusAt(this.startOf(line));
  }

  private startOf(line: number): number {
    const above = this.code
      .split("\n")
      .slice(0, -1)
      .slice(0, line - 1);
    return above.reduce((length, text) => length + text.length + 1, 0);
  }
}

function plainField(area: HTMLTextAreaElement, changed: () => void, run: () => void): CodeField {
  area.oninput = changed;
  area.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
  return {
    read: () => area.value,
    write(code) {
      area.value = code;
      changed();
    },
    focusAt(offset) {
      area.setSelectionRange(offset, offset);
      area.focus();
    },
  };
}
