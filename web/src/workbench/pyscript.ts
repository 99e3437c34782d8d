/**
 * PyScript's editor, made to fit the page.
 *
 * Its Run is taken over through `handleEvent`. PyScript's own worker needs `unsafe-eval` and
 * IndexedDB, and shows errors as markup; the site's worker needs neither, and can be timed.
 */

import type { LitLine } from "../generated";
import { find, readData } from "../ui/dom";
import { keepCaretOnScroll } from "./caret";
import { lookOfTheSite, type Untyped } from "./editor-look";
import { hangingIndents, litLines, scrollToLine } from "./lit-lines";

export interface CodeField {
  read(): string;
  write(code: string): void;
  focusAt(offset: number): void;
  /** Highlights the line that starts at an offset. */
  mark?(offset: number | null): void;
  /** Tints and labels some lines, and scrolls to the last of them. */
  light?(lines: LitLine[]): void;
}

interface Hooks {
  label: string;
  changed(): void;
  run(): void;
}

/** Fills the editor, and gives it the focus if there is a caret to put back. */
type TakeOver = (code: string, caret?: number) => CodeField;

let loading: Promise<Untyped> | undefined;

/** `host` holds a `<script type="py-editor">`. It is hidden, so PyScript cannot focus it. */
export async function adoptPyScriptEditor(host: HTMLElement, hooks: Hooks): Promise<TakeOver> {
  const script: Untyped = find(host, "script");
  const made = new Promise((resolve) => script.addEventListener("py-editor", resolve));
  loading ??= import(new URL(readData<string>("pyscript"), location.href).href);
  const { codemirror } = await loading;
  const [
    { Compartment, EditorState, StateEffect, Transaction },
    { Decoration, EditorView, WidgetType },
    language,
  ] = await Promise.all([codemirror.state, codemirror.view, codemirror.language, made]);
  script.handleEvent = () => {
    hooks.run();
    return false;
  };

  const shadow = find(host, ".py-editor-input > div").shadowRoot as ShadowRoot;
  keepCaretOnScroll(shadow);
  // This would cut the editor off from the page's colours.
  find(shadow, "style").remove();
  // A label is not allowed on a plain div. The text has its own.
  find(host, ".py-editor-input").removeAttribute("aria-label");
  const view = EditorView.findFromDOM(find(shadow, ".cm-editor"));
  letTabPass(view);
  const [marks, lights] = [new Compartment(), new Compartment()];

  const mark = (offset: number | null) => {
    const lines = offset === null ? [] : [Decoration.line({ class: "cm-mistake" }).range(offset)];
    view.dispatch({ effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(lines))) });
    if (offset !== null) scrollToLine(view, offset);
  };
  const light = (lines: LitLine[]) => {
    const { doc } = view.state;
    const present = lines.filter(({ line }) => line >= 1 && line <= doc.lines);
    const decorations = litLines(present, doc, Decoration, WidgetType);
    view.dispatch({ effects: lights.reconfigure(EditorView.decorations.of(decorations)) });
    for (const { line } of present) scrollToLine(view, doc.line(line).from);
  };
  const focusAt = (anchor: number) => {
    view.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.focus();
    view.setTabFocusMode(false);
  };
  const write = (code: string) => {
    script.code = code;
  };
  const extensions = [
    lookOfTheSite(EditorView, language),
    EditorView.decorations.of((shown: Untyped) => hangingIndents(shown, Decoration)),
    marks.of([]),
    lights.of([]),
    EditorState.transactionExtender.of(({ docChanged }: Untyped) =>
      docChanged ? { effects: [marks.reconfigure([]), lights.reconfigure([])] } : null,
    ),
    EditorView.contentAttributes.of({ "aria-label": hooks.label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged }: Untyped) => docChanged && hooks.changed()),
  ];

  return (code, caret) => {
    const annotations = Transaction.addToHistory.of(false);
    view.dispatch({ changes: { from: 0, insert: code }, annotations });
    view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
    if (caret !== undefined) focusAt(caret);
    return { read: () => script.code, write, focusAt, mark, light };
  };
}

/** Tab moves on for someone who has only tabbed in, or pressed Esc. Another key or a click ends that. */
function letTabPass(view: Untyped): void {
  const field: HTMLElement = view.contentDOM;
  const pass = () => view.setTabFocusMode(Number.POSITIVE_INFINITY);
  field.onfocus = (focus) => focus.relatedTarget && pass();
  // CodeMirror's own Esc lasts two seconds, and only clears a selection if there is one.
  field.onkeydown = ({ key }) => (key === "Escape" ? pass() : undefined);
  field.onclick = () => view.setTabFocusMode(false);
}
