/** One message at a time, floating over the page. */

import { find, make } from "./dom";

const LINGER_MS = 8000;
let timer: number | undefined;

/** A passing remark, perhaps with a button. */
export function tell(text: string, label?: string, run?: () => void): void {
  show("status", text, label, run);
  timer = setTimeout(dismiss, LINGER_MS);
}

/**
 * The way back from something that the reader did. It stays until it is dismissed or replaced.
 * Returns the function that withdraws it, for when going back would destroy newer work.
 */
export function offer(text: string, label: string, run: () => void): () => void {
  const notice = show("status", text, label, run);
  return () => notice.remove();
}

/** Something went wrong. It stays until it is dismissed or replaced. */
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
  // Someone who has reached for it is not finished with it.
  notice.onpointerenter = () => clearTimeout(timer);
  notice.addEventListener("focusin", () => clearTimeout(timer));
  find(document, `.notices [role=${role}]`).append(notice);
  return notice;
}
