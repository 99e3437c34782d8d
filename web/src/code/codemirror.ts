/** CodeMirror, set up for Python, with marks for a mistake and for the line that each actor is at. */

import * as commands from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, forceParsing, indentOnInput, indentUnit } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  WidgetType,
} from "@codemirror/view";
import type { LitLine } from "../generated";
import { make } from "../ui/dom";
import { siteTheme } from "./theme";

export interface Field {
  read(): string;
  /** Replaces the code, and forgets what could be undone. */
  write(code: string): void;
  focusAt(offset: number): void;
  indent(isDeeper: boolean): void;
  mark(line: number | null): void;
  light(lines: LitLine[]): void;
}

interface Options {
  label: string;
  firstLine: number;
  /** Called when the learner has edited the code. */
  changed(): void;
  run(): void;
}

export function createField(host: HTMLElement, code: string, options: Options): Field {
  const { label, firstLine, changed } = options;
  const [mistake, actors] = [decorationsUntilEdit(), decorationsUntilEdit()];
  const run = () => {
    options.run();
    return true;
  };
  const extensions = [
    pythonLanguage,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    commands.history(),
    keymap.of([
      ...["Ctrl-Enter", "Meta-Enter", "Shift-Enter"].map((key) => ({ key, run })),
      { key: "Enter", run: parseBeforeIndenting },
      commands.indentWithTab,
      ...commands.defaultKeymap,
      ...commands.historyKeymap,
    ]),
    lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
    highlightActiveLine(),
    highlightSpecialChars(),
    siteTheme,
    mistake.field,
    actors.field,
    EditorView.lineWrapping,
    EditorView.decorations.of(hangingIndents),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && changed()),
    // The page opens a dropped file, so the editor must not insert its text as well.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files[0]) }),
  ];
  const stateOf = (doc: string) => EditorState.create({ doc, extensions });
  // In a shadow root CodeMirror adds no <style> element, which a strict security policy forbids.
  const root = host.attachShadow({ mode: "open" });
  const view = new EditorView({ state: stateOf(code), parent: root, root });
  // The page cannot see into the shadow root, and would take these events for its own shortcuts.
  host.onkeydown = host.onpaste = (event: Event) => event.stopPropagation();
  letTabLeave(view);
  const lineAt = (number: number) => view.state.doc.line(number - firstLine + 1);

  return {
    read: () => view.state.doc.toString(),
    write: (text) => view.setState(stateOf(text)),
    focusAt(anchor) {
      view.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.focus();
      view.setTabFocusMode(false);
    },
    indent: (isDeeper) => (isDeeper ? commands.indentMore : commands.indentLess)(view),
    mark(line) {
      const starts = line === null ? [] : [lineAt(line).from];
      const marks = starts.map((from) => Decoration.line({ class: "cm-mistake" }).range(from));
      view.dispatch({ effects: mistake.set.of(Decoration.set(marks)) });
      for (const from of starts) scrollTo(view, from);
    },
    light(lines) {
      const marks = lines.flatMap((lit, index) => {
        const { from, to } = lineAt(lit.line);
        return [
          Decoration.line({ class: "cm-lit", attributes: { "data-tone": lit.tone } }).range(from),
          Decoration.widget({ widget: new ActorLabel(lit), side: index + 1 }).range(to),
        ];
      });
      view.dispatch({ effects: actors.set.of(Decoration.set(marks, true)) });
      for (const { line } of lines) scrollTo(view, lineAt(line).from);
    },
  };
}

/** On a busy computer the parser may lag behind the typing, and a new line would not be indented. */
function parseBeforeIndenting(view: EditorView): boolean {
  forceParsing(view, view.state.selection.main.head, 500);
  return false;
}

/** Decorations that the `set` effect replaces, and that any edit clears. */
function decorationsUntilEdit() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (shown, { docChanged, effects }) =>
      docChanged ? Decoration.none : (effects.find((effect) => effect.is(set))?.value ?? shown),
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

class ActorLabel extends WidgetType {
  constructor(private readonly lit: LitLine) {
    super();
  }

  /** The style sheet writes the label, so that it is neither copied nor read aloud as code. */
  toDOM(): HTMLElement {
    const chip = make("span", { className: "cm-actor", ariaHidden: "true" });
    Object.assign(chip.dataset, { tone: this.lit.tone, label: this.lit.label });
    return chip;
  }
}

/** The rest of a wrapped line is indented further than a block, so that it is not taken for one. */
function hangingIndents({ viewport, state }: EditorView): DecorationSet {
  const lines = [];
  for (let next = viewport.from; next <= viewport.to; ) {
    const { from, to, text } = state.doc.lineAt(next);
    const style = `--hang: min(${text.search(/\S|$/) + 6}ch, 35vw)`;
    lines.push(Decoration.line({ attributes: { style } }).range(from));
    next = to + 1;
  }
  return Decoration.set(lines);
}

/** Scrolls only the editor. CodeMirror's own scrolling would move the page too. */
function scrollTo(view: EditorView, offset: number): void {
  const { top, bottom, height } = view.lineBlockAt(offset);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const lowest = bottom + 2 * height - clientHeight;
  view.scrollDOM.scrollTop = Math.min(Math.max(scrollTop, lowest), top);
}

/** After Tab has brought the focus here, or after Esc, Tab leaves. Typing or a click ends that. */
function letTabLeave(view: EditorView): void {
  const field = view.contentDOM;
  const allow = () => view.setTabFocusMode(Number.POSITIVE_INFINITY);
  field.onfocus = (focus) => focus.relatedTarget && allow();
  // CodeMirror's own Esc lasts two seconds, and only clears a selection if there is one.
  field.onkeydown = ({ key }) => (key === "Escape" ? allow() : undefined);
  field.onclick = () => view.setTabFocusMode(false);
}
