/**
 * In a slide, a presenter's clicker steps the run, and from its ends goes on through the deck.
 *
 * Keys go to whichever page has the focus. reveal.js tells a frame when its slide starts and stops,
 * so the frame holds the focus in between, and hands back each key that it has no use for.
 */

import { isPlainKey, isTyping } from "../player/keys";
import type { Player } from "../player/player";
import { closestTarget } from "../ui/dom";
import { SLIDE_START, SLIDE_STOP } from "./protocol";

const DIRECTIONS: Record<string, number> = {
  PageDown: 1,
  PageUp: -1,
  ArrowRight: 1,
  ArrowLeft: -1,
};
/** The deck's own keys: up and down, the overview, a black screen and the speaker's notes. */
const DECK_KEYS = /^(ArrowUp|ArrowDown|Escape|[obs.])$/;
/** For this long after a slide starts, reveal.js takes the focus back from a frame, once. */
const FOCUS_GUARD_MS = 1200;

/** `onScreen` gives the player that the frame shows now. */
export function followSlides(onScreen: () => Player): void {
  if (parent === window) return;
  let startedAt: number | undefined;
  let hasStarted = false;

  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data === SLIDE_START && startedAt === undefined) {
      startedAt = performance.now();
      // A figure that opens on its outcome would leave the clicker nothing to step through.
      const player = onScreen();
      if (!hasStarted && player.root.closest("[data-at-rest]")) player.seek(0);
      hasStarted = true;
      window.focus();
    } else if (data === SLIDE_STOP) {
      startedAt = undefined;
      onScreen().pause();
      if (document.hasFocus()) parent.focus();
    }
  });
  addEventListener("blur", () => {
    const isGuard = startedAt !== undefined && performance.now() - startedAt < FOCUS_GUARD_MS;
    if (isGuard) setTimeout(() => startedAt !== undefined && window.focus());
  });
  addEventListener("keydown", press, { capture: true });
  // The slide may have started before this frame had loaded. The deck then says so again.
  if (onScreen().root.closest(".compact")) tellDeck("startEmbeddedContent");

  function press(event: KeyboardEvent): void {
    const player = onScreen();
    const isInSlide = startedAt !== undefined;
    const isArrow = event.key.startsWith("Arrow");
    // Outside a slide, the page keys still scroll a whole lab.
    if (!isPlainKey(event) || !(isInSlide || player.root.closest(".compact"))) return;
    if (isArrow && closestTarget(event, "input, select, textarea, [role=tab]")) return;
    const direction = DIRECTIONS[event.key];
    if (direction && step(player, direction)) event.preventDefault();
    else if (direction) {
      tellDeck(direction > 0 ? "next" : "prev");
      if (isInSlide) event.preventDefault();
    } else if (isInSlide && DECK_KEYS.test(event.key) && !isTyping(event)) {
      tellDeck("triggerKey", event.keyCode);
    }
  }

  /**
   * Takes a step, or returns false at either end of the run. In a slide, an open question is passed
   * with "Just show me".
   */
  function step(player: Player, direction: number): boolean {
    const target = player.step + direction;
    if (target >= 0 && target <= player.lastStep) {
      player.seek(target);
      return true;
    }
    const skip = player.root.closest(".figure:not(.replied)")?.querySelector("[data-skip]");
    if (direction < 0 || startedAt === undefined || !(skip instanceof HTMLElement)) return false;
    skip.click();
    return true;
  }
}

/** reveal.js calls the method that such a message names. Other hosts ignore it. */
function tellDeck(method: string, ...args: unknown[]): void {
  parent.postMessage(JSON.stringify({ method, args }), "*");
}
