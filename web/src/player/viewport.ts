/** Sizing a diagram to its box, and keeping the current step in view. */

import { find, findAll, prefersStillness } from "../ui/dom";

/** A smaller scale is hard to read, so a wider diagram scrolls at full size instead. */
const SMALLEST = 0.86;
/** A diagram may be a little smaller still, if that keeps its code in the window. */
const SMALLEST_TO_FIT = 0.82;

interface Room {
  width: number;
  height: number;
  /** The zoom at which a diagram's text matches the page's. */
  full: number;
  /** The height at which the transport still fits in the window, where that is asked for. */
  spare: number;
  /** The height of the tallest listing of code below the diagram. */
  code: number;
}

/** The sizes are cached, because measuring would lay a new diagram out once more than it needs. */
const rooms = new WeakMap<HTMLElement, Room>();

/** Fits a diagram and its code to their box, and returns whether either size changed. */
export function fit(lanes: HTMLElement, resized: boolean): boolean {
  const { width, height, full, spare, code } = (!resized && rooms.get(lanes)) || measure(lanes);
  const boxes = findAll<SVGSVGElement>(lanes, "svg").map((svg) => svg.viewBox.baseVal);
  const across = width / boxes.reduce((sum, box) => sum + box.width, 0);
  const tall = boxes[0]?.height ?? 1;
  const largest = Math.min(Math.max(height / tall, full), 1.3 * full);
  const scrolls = across < SMALLEST;
  const wanted = scrolls ? full : Math.min(across, largest);
  const zoom = Math.min(wanted, Math.max(spare / tall, SMALLEST_TO_FIT));
  lanes.classList.toggle("scrolls", scrolls);
  // Once the diagram is at its smallest, the code gives way, and scrolls to follow the step.
  const left = Number.isFinite(spare)
    ? `${Math.floor(code + spare - tall * SMALLEST_TO_FIT)}px`
    : "";
  const hasCodeChanged = setLength(codeBelow(lanes), "--room-for-code", left);
  return setLength(lanes, "--zoom", `${Math.floor(zoom * 160) / 10}px`) || hasCodeChanged;
}

/** Returns whether the length has changed. */
function setLength(element: HTMLElement | undefined, name: string, length: string): boolean {
  if (!element || element.style.getPropertyValue(name) === length) return false;
  element.style.setProperty(name, length);
  return true;
}

function measure(lanes: HTMLElement): Room {
  const style = getComputedStyle(lanes);
  const listings = [...(codeBelow(lanes)?.querySelectorAll(".source") ?? [])];
  const room = {
    width: lanes.clientWidth - 2,
    height: Number.parseFloat(style.getPropertyValue("--tallest")),
    full: Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16,
    spare: Number(style.getPropertyValue("--fit-window")) ? spareHeight(lanes) : Infinity,
    code: Math.max(0, ...listings.map((listing) => listing.clientHeight)),
  };
  if (room.width > 0) rooms.set(lanes, room);
  return room;
}

function codeBelow(lanes: HTMLElement): HTMLElement | undefined {
  return lanes.closest(".picture")?.querySelector<HTMLElement>(":scope > .code") ?? undefined;
}

function spareHeight(lanes: HTMLElement): number {
  const foot = (lanes.closest(".screen") ?? lanes).getBoundingClientRect().bottom + scrollY;
  // The height is rounded, so that measuring again after a fit gives the same answer.
  return Math.round(innerHeight - 4 - foot + find(lanes, "svg").getBoundingClientRect().height);
}

/** Scrolls the picture out from behind the transport, which sticks to the window's foot. */
export function scrollClearOfTransport(player: HTMLElement): void {
  if (player.closest(".compact")) return; // Its transport does not stick.
  const screen = find(player, ".screen").getBoundingClientRect();
  const top = Math.min(screen.bottom - innerHeight, screen.top);
  if (top > 1) scrollBy({ top, behavior: prefersStillness() ? "instant" : "smooth" });
}

/** Scrolls one region only. `scrollIntoView` would move the page too, and a host page. */
export function follow(region: HTMLElement, smoothly: boolean): void {
  const behavior = smoothly && !prefersStillness() ? "smooth" : "instant";
  const view = region.getBoundingClientRect();
  if (region.classList.contains("lanes")) {
    // A folded step has no column, so the last one before it stays in view.
    const past = () => findAll(region, ".column:not(.future)").at(-1);
    const now = (region.querySelector(".column.now") ?? past())?.getBoundingClientRect();
    const labels = region.firstElementChild?.getBoundingClientRect().width ?? 0;
    const room = view.width - labels;
    // The step is placed right of centre, because a step's causes lie to its left.
    const target = now
      ? now.left - view.left - labels - Math.max(0, room - now.width) * 0.7
      : -Infinity;
    region.scrollTo({ left: Math.max(0, region.scrollLeft + target), behavior });
  } else {
    const lit = findAll(region, ".now:not([hidden])")
      .map((part) => part.closest(".source li") ?? part) // A line of code may wrap below its marker.
      .map((line) => line.getBoundingClientRect());
    const [first, last] = [lit[0], lit.at(-1)];
    if (!first || !last) return;
    // Scroll just enough to show all that is highlighted. If that does not fit, show its beginning.
    const down = Math.min(Math.max(0, last.bottom + 8 - view.bottom), first.top - 24 - view.top);
    region.scrollTo({ top: region.scrollTop + down, behavior });
  }
}
