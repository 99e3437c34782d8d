/** The editor lives in a shadow root, which the site's colours reach but its style sheet does not. */

// biome-ignore lint/suspicious/noExplicitAny: PyScript bundles CodeMirror without its types
export type Untyped = any;

/** By the names of CodeMirror's highlighting tags. These match the listings in prose.css. */
const COLOURS: Record<string, string> = {
  keyword: "violet",
  atom: "violet",
  string: "teal",
  literal: "amber",
  "definition(variableName)": "blue",
  comment: "quiet",
};

const TONES = ["blue", "amber", "teal", "violet"];

const tint = (colour: string, share: number) =>
  `color-mix(in srgb, var(--${colour}) ${share}%, transparent)`;

const THEME = {
  "&": { minHeight: "11.5rem", maxHeight: "var(--editor-height, 26rem)", color: "var(--ink)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { flex: "1", borderRadius: "var(--radius)", font: "inherit" },
  ".cm-content": { padding: "0.625rem 0" },
  ".cm-line": { paddingLeft: "calc(6px + var(--hang))", textIndent: "calc(-1 * var(--hang))" },
  ".cm-cursor, .cm-dropCursor": { borderLeftColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--paper)", color: "var(--quiet)" },
  ".cm-gutter.cm-foldGutter": { display: "var(--fold-gutter, flex) !important" },
  ".cm-lineNumbers .cm-gutterElement": { paddingInline: "0.5rem 0.25rem" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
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
    marginLeft: "0.4rem",
    padding: "0.05rem 0.4rem",
    borderRadius: "1em",
    background: "var(--tone)",
    color: "var(--paper)",
    font: "600 0.6875rem var(--sans)",
  },
  "[data-tone=plain]": { "--tone": "var(--ink)" },
  // An assert is often as long as the editor is wide, so its label sits on the line's corner.
  ".cm-actor[data-tone=plain]": {
    position: "absolute",
    top: "-0.7rem",
    right: "0",
    textIndent: "0",
  },
  ".cm-actor::after": { content: "attr(data-label)" },
  ...Object.fromEntries(
    TONES.map((tone) => [`[data-tone=${tone}]`, { "--tone": `var(--${tone})` }]),
  ),
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground":
    { background: tint("blue", 22) },
  ".cm-selectionMatch, .cm-searchMatch": { background: tint("blue", 12) },
  ".cm-tooltip, .cm-panels, .cm-foldPlaceholder, .cm-button, .cm-textfield": {
    border: "1px solid var(--rule)",
    background: "var(--wash)",
    color: "var(--ink)",
  },
};

export function lookOfTheSite(EditorView: Untyped, language: Untyped): unknown {
  // PyScript does not export the tags themselves, but the default style holds them all.
  const styles = language.defaultHighlightStyle.specs.flatMap(({ tag }: { tag: unknown }) => {
    const colour = [tag]
      .flat()
      .map((one) => COLOURS[String(one)])
      .find(Boolean);
    return colour ? [{ tag, color: `var(--${colour})` }] : [];
  });
  const highlighting = language.syntaxHighlighting(language.HighlightStyle.define(styles));
  return [EditorView.theme(THEME), EditorView.lineWrapping, highlighting];
}
