/** CodeMirror decorations for where each actor is, and for long lines. editor-look.ts styles them. */

import type { LitLine } from "../generated";
import { make } from "../ui/dom";
import type { Untyped } from "./editor-look";

export function litLines(lines: LitLine[], doc: Untyped, Decoration: Untyped, Widget: Untyped) {
  const ranges = lines.flatMap(({ line, tone, label }, index) => {
    const { from, to } = doc.line(line);
    // The label is no text, so it is neither copied nor read as code.
    const chip = make("span", { className: "cm-actor", ariaHidden: "true" });
    Object.assign(chip.dataset, { tone, label });
    const widget = Object.assign(new Widget(), { toDOM: () => chip });
    return [
      Decoration.line({ class: "cm-lit", attributes: { "data-tone": tone } }).range(from),
      Decoration.widget({ widget, side: index + 1 }).range(to),
    ];
  });
  return Decoration.set(ranges, true);
}

/** The rest of a long line hangs further in than a block would, so that it is not taken for one. */
export function hangingIndents(view: Untyped, Decoration: Untyped) {
  const ranges = [];
  for (let next = view.viewport.from; next <= view.viewport.to; ) {
    const { from, to, text } = view.state.doc.lineAt(next);
    const style = `--hang: min(${text.search(/\S|$/) + 6}ch, 35vw)`;
    ranges.push(Decoration.line({ attributes: { style } }).range(from));
    next = to + 1;
  }
  return Decoration.set(ranges);
}

/** Scrolls the editor only. CodeMirror's own way would move the page too. */
export function scrollToLine(view: Untyped, offset: number): void {
  const { top, bottom, height } = view.lineBlockAt(offset);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const lowest = bottom + 2 * height - clientHeight;
  view.scrollDOM.scrollTop = Math.min(Math.max(scrollTop, lowest), top);
}
