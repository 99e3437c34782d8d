/** A frame inside its host's page: how tall it must be, and which part of it the reader sees. */

import { make } from "../ui/dom";
import { RESIZE } from "./protocol";

/** An observer is silent while a tall target scrolls by, so it watches many short ones. */
const STRIPS = 40;
/** Left clear for a host's sticky header, once the frame's top has scrolled away. */
const HEADER_PX = 64;
const SCROLLING_KEYS = [" ", "Home", "End"];

/**
 * Tells the host how tall the content is. The new height must not change the content's own, so no
 * style in frame.css depends on the frame's height or on whether it has a scroll bar.
 */
export function reportHeight(): void {
  if (parent === window) return;
  let reported = 0;
  const report = () => {
    const { width, height } = document.body.getBoundingClientRect();
    // Neither a hidden frame nor a full screen says what the frame needs in its page.
    if (width === 0 || document.fullscreenElement || Math.ceil(height) === reported) return;
    reported = Math.ceil(height);
    parent.postMessage({ subject: RESIZE, height: reported }, "*");
  };
  new ResizeObserver(report).observe(document.body);
  // Browsers delay observing a frame that is out of sight.
  report();
}

/** A frame may be taller than the window. Notices, dialogs and the transport stay in the part seen. */
export function followWhatIsSeen(player: HTMLElement): void {
  const strips = Array.from({ length: STRIPS }, () => make("div"));
  document.body.append(make("div", { className: "strips" }, ...strips));

  const seen = new Map<Element, DOMRectReadOnly>();
  let top = 0;
  const place = (entries: IntersectionObserverEntry[]) => {
    for (const { target, isIntersecting, intersectionRect } of entries) {
      if (isIntersecting) seen.set(target, intersectionRect);
      else seen.delete(target);
    }
    if (seen.size === 0) return;
    top = Math.min(...[...seen.values()].map((part) => part.top));
    const bottom = Math.max(...[...seen.values()].map((part) => part.bottom));
    const { style } = document.documentElement;
    style.setProperty("--unseen-above", `${top < 1 ? 0 : top + HEADER_PX}px`);
    style.setProperty("--unseen-below", `${Math.max(0, innerHeight - bottom)}px`);
  };
  const observer = new IntersectionObserver(place, { threshold: [0, 0.25, 0.5, 0.75, 1] });
  const watch = () => {
    observer.disconnect();
    for (const strip of strips) observer.observe(strip);
  };
  // A new height moves the strips, even those that stay wholly in sight.
  addEventListener("resize", watch);
  watch();

  // Someone who has scrolled the host down to the lesson wants these keys for scrolling.
  document.body.addEventListener("keydown", (event) => {
    const passed = player.getBoundingClientRect().bottom < top;
    if (passed && SCROLLING_KEYS.includes(event.key)) event.stopPropagation();
  });
}
