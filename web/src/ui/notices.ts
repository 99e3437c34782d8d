/** One message at a time, floating over the page. */

import { find, make } from "./dom";

const LINGER_MS = 8000;
let timer: number | undefined;

/** Shows a message for a few seconds, perhaps with a button. */
export function tell(text: string, label?: string, run?: () => void): void {
  show("status", text, label, run);
  timer = setTimeout(dismiss, LINGER_MS);
}

/**
 * Offers to undo something that the reader did. The notice stays until it is dismissed or replaced.
 * Returns a function that removes it, for when an undo would destroy newer work.
 */
export function offer(text: string, label: string, run: () => void): () => void {
  const notice = show("status", text, label, run);
  return () => notice.remove();
}

/** Shows an error. It stays until it is dismissed or replaced. */
export function warn(problem: unknown, lead = ""): void {
  show("alert", lead + (problem instanceof Error ? problem.message : String(problem)));
}

export function dismiss(): void {
  clearTimeout(timer);
  for (const region of find(document, ".notices").children) region.replaceChildren();
}

function show(role: "status" | "alert", text: string, label?: string, run?: () => void): Element {
  dismiss();
  const notice = make("div", { className: "notice" }, make("p", {}, text));
  if (label) notice.append(make("button", { onclick: run }, label));
  notice.append(make("button", { className: "quiet", onclick: dismiss }, "Dismiss"));
  // A notice stays once the reader has pointed at it or focused it.
  notice.onpointerenter = () => clearTimeout(timer);
  notice.addEventListener("focusin", () => clearTimeout(timer));
  find(document, `.notices [role=${role}]`).append(notice);
  return notice;
}
