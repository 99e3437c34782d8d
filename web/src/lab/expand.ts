/** The projector view: fullscreen where that is allowed, and the whole window where it is not. */

import { scrollClearOfTransport } from "../player/viewport";
import { find, findAll } from "../ui/dom";
import "./expand.css";

/** This delay is long enough for the window to become fullscreen. */
const FITTED_MS = 500;

export function mountExpand(root: HTMLElement, toggled?: () => void): void {
  const button = find(root, "[data-expand]");
  const page = document.documentElement;
  let scrolling: number | undefined;

  const set = (expanded: boolean) => {
    page.classList.toggle("expanded", expanded);
    find(button, "span").textContent = expanded ? "Shrink" : "Expand";
    toggled?.();
    if (!expanded) return;
    scrollTo(0, 0);
    // Once the diagram has been fitted, whatever still does not fit scrolls off the top.
    scrolling = setTimeout(
      () => findAll(root, ".player").forEach(scrollClearOfTransport),
      FITTED_MS,
    );
  };
  // The page must not scroll away from a control that the reader has begun to use.
  document.addEventListener("pointerdown", () => clearTimeout(scrolling));
  button.onclick = () => {
    const expanded = !page.classList.contains("expanded");
    set(expanded);
    if (expanded) page.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) set(false);
  });
  document.addEventListener("keydown", (event) => {
    const covered = event.defaultPrevented || document.querySelector("dialog[open]");
    if (event.key === "Escape" && !covered && page.classList.contains("expanded")) button.click();
  });
}
