/**
 * Keeps the caret after the letter just typed, in PyScript's editor.
 *
 * Typing past an edge makes the browser scroll, and the scroll event can reach CodeMirror before
 * the news of the letter does. CodeMirror then takes the new text with the old caret, and puts the
 * caret back before that letter. @codemirror/view 6.43.15 mends this, but PyScript bundles an older
 * one. Delete this file when it has caught up.
 */

export function keepCaretOnScroll(editor: ShadowRoot): void {
  // This event makes CodeMirror read the caret again.
  const readCaret = () =>
    editor.activeElement && document.dispatchEvent(new Event("selectionchange"));
  // Capturing comes before CodeMirror's listeners. A scroll event does not leave a shadow root.
  for (const root of [editor, window]) root.addEventListener("scroll", readCaret, true);
}
