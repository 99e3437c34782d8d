/** Handing text to the reader. Frames can block downloads silently, so text is always offered. */

import type { FigureScene } from "../generated";
import { loadData } from "./assets";
import { find, make } from "./dom";
import { dismiss, tell } from "./notices";

const TYPES: Record<string, string> = {
  html: "text/html",
  json: "application/json",
  svg: "image/svg+xml",
};

export function save(name: string, text: string): void {
  const type = TYPES[name.split(".").pop() ?? ""] ?? "text/plain";
  const href = URL.createObjectURL(new Blob([text], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  tell(`Downloading ${name}.`, "Show as text", () => showText(name, text));
}

export function showText(title: string, text: string): void {
  dismiss();
  const dialog = find<HTMLDialogElement>(document, "#as-text");
  const area = find<HTMLTextAreaElement>(dialog, "textarea");
  const status = find(dialog, "[role=status]");
  find(dialog, "h2").textContent = title;
  area.value = text;
  status.textContent = "";
  copyWith(find(dialog, "[data-copy]"), area, status);
  find(dialog, "[data-close]").onclick = () => dialog.close();
  dialog.showModal();
}

/** Makes a button copy a text area, and report whether it was copied. */
export function copyWith(button: HTMLElement, area: HTMLTextAreaElement, status: Element): void {
  button.onclick = async () => {
    status.textContent = (await copy(area)) ? "Copied." : "Selected. Copy it with your keyboard.";
  };
}

/** Copies a field's text. Where the clipboard is blocked, it is left selected instead. */
export async function copy(field: HTMLInputElement | HTMLTextAreaElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    field.focus({ preventScroll: true });
    field.select();
    return document.execCommand("copy");
  }
}

/** Saves a figure as one offline page. The asset `page` holds the text around the scene. */
export async function saveFigure(name: string, figure: FigureScene, page: string): Promise<void> {
  const around = await loadData<string[]>(page);
  save(`${name}.html`, around.join(JSON.stringify(figure).replaceAll("<", "\\u003c")));
}
