/** The editor lives in a shadow root, which the site's colours reach but its style sheet does not. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** These colours match the listings in prose.css. */
const SYNTAX = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool], color: "var(--violet)" },
  { tag: tags.string, color: "var(--teal)" },
  { tag: tags.number, color: "var(--amber)" },
  { tag: tags.function(tags.definition(tags.variableName)), color: "var(--blue)" },
  { tag: tags.comment, color: "var(--quiet)" },
]);

const TONES = ["blue", "amber", "teal", "violet"];

const tint = (colour: string, share: number) =>
  `color-mix(in srgb, var(--${colour}) ${share}%, transparent)`;

const THEME = {
  "&": { minHeight: "11.5rem", maxHeight: "var(--editor-height, 26rem)", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flex: "1", borderRadius: "var(--radius)", font: "inherit" },
  ".cm-content": { padding: "0.625rem 0", caretColor: "var(--ink)" },
  ".cm-line": { paddingLeft: "calc(6px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
  ".cm-gutters": { border: "none", background: "var(--paper)", color: "var(--quiet)" },
  ".cm-lineNumbers .cm-gutterElement": { paddingInline: "0.5rem 0.25rem" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: tint("ink", 4) },
  ".cm-line.cm-mistake, &.cm-focused .cm-line.cm-mistake": {
    background: tint("amber", 12),
    boxShadow: "inset 3px 0 var(--amber)",
  },
  ".cm-line.cm-lit, &.cm-focused .cm-line.cm-lit": {
    position: "relative",
    background: tint("tone", 12),
    boxShadow: "inset 3px 0 var(--tone)",
  },
  ".cm-actor": {
    display: "inline-block",
    marginLeft: "0.4rem",
    padding: "0.05rem 0.4rem",
    borderRadius: "1em",
    background: "var(--tone)",
    color: "var(--paper)",
    font: "600 0.6875rem var(--sans)",
    textIndent: "0",
    whiteSpace: "nowrap",
  },
  "[data-tone=plain]": { "--tone": "var(--ink)" },
  // An assert is often as long as the editor is wide, so its label sits on the line's corner.
  ".cm-actor[data-tone=plain]": {
    position: "absolute",
    top: "-0.7rem",
    right: "0",
  },
  ".cm-actor::after": { content: "attr(data-label)" },
  ...Object.fromEntries(
    TONES.map((tone) => [`[data-tone=${tone}]`, { "--tone": `var(--${tone})` }]),
  ),
};

export const siteTheme = [EditorView.theme(THEME), syntaxHighlighting(SYNTAX)];
