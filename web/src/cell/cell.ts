/** cell.js: turns each `<script type="statelab-cell">` of a course page into a PyScript editor. */

import type { Download } from "../generated";
import { keepCaretOnScroll } from "./caret";

/** Filled in by bundler/playground.py. */
declare const PYSCRIPT: string;
declare const INTERPRETER: string;
/** Filled in by statelab/site/pages/playground.py: the site's labs. */
declare const LABS: Record<string, Download>;

type EditorScript = HTMLScriptElement & { xworker?: { ready: Promise<unknown> } };

const CELL = "script[data-statelab-cell]";
const STYLE = `
  ${CELL} + py-editor { margin: 1em 0; border: 1px solid #888; color: #111; background: #fff }
  ${CELL} + py-editor .py-editor-input { display: flex; flex-direction: column-reverse }
  ${CELL} + py-editor .py-editor-run-button {
    position: static; opacity: 1; align-self: start; margin: 0.5em; padding: 0.2em 0.8em }
  ${CELL} + py-editor .py-editor-output {
    font-family: monospace; white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.5em }`;

const assets = new URL("assets/", (document.currentScript as HTMLScriptElement).src);

async function mount(): Promise<void> {
  const cells = [...document.querySelectorAll<HTMLScriptElement>("script[type=statelab-cell]")];
  if (cells.length === 0) return;
  // In a page with no <body> tag, scripts at the top land in the head, where nothing shows.
  document.body.prepend(...cells.filter((cell) => document.head.contains(cell)));
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  const interpreter = new URL(INTERPRETER, assets);
  interpreter.searchParams.set("labs", JSON.stringify(LABS));
  const config = JSON.stringify({ interpreter });
  for (const cell of cells) {
    // One Python serves every cell, and whichever is run first must know where to find it.
    const attributes = { config, env: "statelab", "env-override": "", "data-statelab-cell": "" };
    for (const [name, value] of Object.entries(attributes)) cell.setAttribute(name, value);
    cell.type = "py-editor";
  }
  document.addEventListener("py-editor", ({ target }) => {
    if (target instanceof HTMLScriptElement && target.matches(CELL)) adjust(target);
  });
  await import(new URL(PYSCRIPT, assets).href).catch(() => {
    for (const cell of cells) showInstead(cell);
  });
}

function adjust(cell: EditorScript): void {
  const box = cell.nextElementSibling;
  const text = box?.querySelector(".py-editor-input > div")?.shadowRoot;
  const field = text?.querySelector<HTMLElement>(".cm-content");
  const output = box?.querySelector(".py-editor-output");
  if (!text || !field || !output) return;
  keepCaretOnScroll(text);
  field.ariaLabel = "Python code. To leave, press Escape and then Tab.";
  // PyScript focuses each editor as it appears, which would catch the keys that scroll the page.
  field.blur();
  output.role = "status";
  // Without this, the editor waits for ever for a Python that has failed to start.
  box?.querySelector("button")?.addEventListener("click", () => {
    setTimeout(() =>
      cell.xworker?.ready.catch((error: Error) => {
        output.textContent = error.message;
      }),
    );
  });
}

function showInstead(cell: HTMLScriptElement): void {
  const listing = document.createElement("pre");
  listing.textContent =
    `${cell.textContent?.trimEnd()}\n\n# This cell cannot run: PyScript did not load from ` +
    `${assets.origin}.\n# That host must send an Access-Control-Allow-Origin header.`;
  cell.after(listing);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mount);
else mount();
