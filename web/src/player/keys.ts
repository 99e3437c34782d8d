/** The keys that drive a player, except where they already mean something else. */

import { closestTarget } from "../ui/dom";
import { scrollClearOfTransport } from "./viewport";

const TYPING = "input:not([type=range], [type=checkbox], [type=radio]), textarea, select, dialog";
const TAKES_SPACE = "button, summary, [type=checkbox], [type=radio]";
const TAKES_ARROWS = "[type=radio], [type=range], [role=tab], .lanes.scrolls, pre, .menu";

/**
 * Whether the keyboard put the focus where it is. After a click on a button, Space still goes to
 * the player.
 */
let focusedByKeyboard = false;
// This is checked at focus time, because any key press makes the focus visible.
document.addEventListener("focusin", (event) => {
  focusedByKeyboard = closestTarget(event, ":focus-visible") !== null;
});

interface Drivable {
  root: HTMLElement;
  lastStep: number;
  neighbour(direction: 1 | -1): number;
  toggle(): void;
  seek(step: number): void;
}

export function driveWithKeys(player: Drivable): void {
  document.addEventListener("keydown", (event) => {
    const action = actionFor(event, player);
    // A lesson has many figures, so each takes only the keys that are pressed inside it.
    const isOurs = closestTarget(event, ".learn .figure") === player.root.closest(".learn .figure");
    if (!action || !isOurs || !isOnScreen(player.root)) return;
    event.preventDefault();
    action();
    scrollClearOfTransport(player.root);
  });
}

export function isTyping(event: KeyboardEvent): boolean {
  const editing = event.target instanceof HTMLElement && event.target.isContentEditable;
  return editing || closestTarget(event, TYPING) !== null;
}

export function isPlainKey(event: KeyboardEvent): boolean {
  return !(event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey);
}

function actionFor(event: KeyboardEvent, player: Drivable): (() => void) | undefined {
  // A shadow root hides what has the focus, and that may be an editor.
  const hidden = event.composedPath()[0] !== event.target;
  if (!isPlainKey(event) || isTyping(event) || hidden) return undefined;
  if (event.key === " ") {
    const isTaken = focusedByKeyboard && closestTarget(event, TAKES_SPACE);
    return isTaken ? undefined : () => player.toggle();
  }

  const [back, next] = [player.neighbour(-1), player.neighbour(1)];
  // A presenter's clicker sends these two keys.
  const pages = player.root.closest(".expanded") ? { PageUp: back, PageDown: next } : {};
  const arrows = { ArrowLeft: back, ArrowRight: next, Home: 0, End: player.lastStep };
  const targets: Record<string, number | undefined> = {
    ...pages,
    ...(closestTarget(event, TAKES_ARROWS) ? {} : arrows),
  };
  const target = targets[event.key];
  return target === undefined ? undefined : () => player.seek(target);
}

/** Someone who has scrolled down to the lesson wants these keys for scrolling. */
function isOnScreen(element: HTMLElement): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && bottom > 0 && top < innerHeight && !element.closest("[inert]");
}
