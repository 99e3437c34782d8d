/**
 * A plain text area, so that there is nothing to download and a phone's keyboard just works.
 *
 * Under it lies an unseen copy of its lines, which gives it a height, line numbers and a mark.
 */

import { isPlainKey } from "../player/keys";
import { find, findAll, make } from "../ui/dom";
import { Signal } from "../ui/signal";

const INDENT = "    ";

export class CodeEditor {
  /** The learner has changed the code. */
  readonly edited = new Signal();
  readonly area: HTMLTextAreaElement;
  private readonly copy: HTMLElement;
  /** Someone who is only tabbing through the page is not caught here. */
  private takesTab = false;

  constructor(root: HTMLElement) {
    const area = find<HTMLTextAreaElement>(root, "textarea");
    this.area = area;
    this.copy = find(root, ".lines");
    area.oninput = () => {
      this.takesTab = true;
      this.draw();
      this.edited.emit();
    };
    area.onclick = () => (this.takesTab = true);
    area.onblur = () => (this.takesTab = false);
    area.onkeydown = (event) => this.press(event);
    // A phone's keyboard does not say which key was pressed.
    area.onbeforeinput = (event) => this.keepIndent(event);
    for (const button of findAll(root, "[data-indent]")) {
      button.onmousedown = (event) => event.preventDefault(); // The keyboard stays up.
      button.onclick = () => this.shift(button.dataset.indent === "1");
    }
    this.draw();
  }

  get code(): string {
    return this.area.value;
  }

  set code(code: string) {
    this.area.value = code;
    this.draw();
  }

  /** Counted from 0. */
  goTo(line: number): void {
    const end = this.code.split("\n", line + 1).join("\n").length;
    this.area.focus();
    this.area.setSelectionRange(end, end);
  }

  private draw(): void {
    const rows = this.code.split("\n").map((line) => make("li", {}, make("code", {}, line)));
    this.copy.replaceChildren(...rows);
  }

  private press(event: KeyboardEvent): void {
    if (!this.takesTab || !isPlainKey(event)) return;
    if (event.key === "Escape") this.takesTab = false;
    else if (event.key === "Tab") this.shift(!event.shiftKey);
    else return;
    event.preventDefault();
  }

  private keepIndent(event: InputEvent): void {
    const { selectionStart: caret, selectionEnd } = this.area;
    const before = this.code.slice(this.startOfLine(caret), caret);
    const indent = /^[ \t]*/.exec(before)?.[0] ?? "";
    const isInIndent = caret === selectionEnd && /^( {4})+$/.test(before);
    if (event.inputType === "insertLineBreak") {
      this.replace(caret, selectionEnd, `\n${indent}${/^[^#]*: *$/.test(before) ? INDENT : ""}`);
    } else if (event.inputType === "deleteContentBackward" && isInIndent) {
      this.replace(caret - INDENT.length, caret, "");
    } else return;
    event.preventDefault();
  }

  /** Moves every line that the selection touches. */
  private shift(deeper: boolean): void {
    const { selectionStart: from, selectionEnd: to } = this.area;
    const start = this.startOfLine(from);
    const end = `${this.code}\n`.indexOf("\n", Math.max(from, to - 1));
    const old = this.code.slice(start, end);
    const moved = deeper ? old.replace(/^/gm, INDENT) : old.replace(/^( {1,4}|\t)/gm, "");
    if (moved === old) return;
    this.replace(start, end, moved);
    const last = Math.max(start, to + moved.length - old.length);
    this.area.setSelectionRange(from === to ? last : start, last);
  }

  private startOfLine(position: number): number {
    return this.code.slice(0, position).lastIndexOf("\n") + 1;
  }

  private replace(start: number, end: number, text: string): void {
    this.area.focus();
    this.area.setSelectionRange(start, end);
    // No newer way to change a text area lets the learner undo the change.
    document.execCommand(text ? "insertText" : "delete", false, text);
  }
}
