/** CodeMirror decorations that show where each actor is. editor-look.ts styles them. */

import type { LitLine } from "../generated";
import { make } from "../ui/dom";
import type { Untyped } from "./editor-look";

export function litLines(lines: LitLine[], doc: Untyped, Decoration: Untyped, Widget: Untyped) {
  const ranges = lines.flatMap(({ line, tone, label }, index) => {
    const { from, to } = doc.line(line);
    // The label is no text, so it is neither copied nor read as code.
    const chip = make("span", { className: "cm-actor", ariaHidden: "true", hidden: !label });
    Object.assign(chip.dataset, { tone, label });
    const widget = Object.assign(new Widget(), { toDOM: () => chip });
    return [
      Decoration.line({ class: "cm-lit", attributes: { "data-tone": tone } }).range(from),
      Decoration.widget({ widget, side: index + 1 }).range(to),
    ];
  });
  return Decoration.set(ranges, true);
}

/** Scrolls the editor only. CodeMirror's own way would move the page too. */
export function scrollToLine(view: Untyped, offset: number): void {
  const { top, bottom, height } = view.lineBlockAt(offset);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const lowest = bottom + 2 * height - clientHeight;
  view.scrollDOM.scrollTop = Math.min(Math.max(scrollTop, lowest), top);
}
