/**
 * Puts the live figure in place of its still picture, in a notebook's output.
 *
 * This is the body of the picture's `onload` attribute, where the picture's own methods hide the
 * window's. The figure gets a sandboxed frame, so it shares no style, id or key with another.
 */

import { heightIn } from "../embedding/protocol";

/** The handler's own parameter. */
declare const event: Event;

const still = event.currentTarget as HTMLImageElement;
// Light text means a dark notebook, whatever the system prefers.
const [, green = "0"] = getComputedStyle(still).color.match(/[\d.]+/g) ?? [];
const theme = Number(green) > 128 ? "dark" : "light";

const frame = document.createElement("iframe");
frame.title = "A statelab figure";
frame.setAttribute("sandbox", "allow-scripts");
frame.srcdoc = (still.dataset.page ?? "").replace("<html", `<html data-theme="${theme}"`);
// The frame waits over the picture, invisible. Browsers delay loading a frame that has no size.
const LOOK = "display:block;width:100%;max-width:60rem;border:0";
frame.style.cssText = `${LOOK};position:absolute;top:0;height:100%;opacity:0;pointer-events:none`;

// The picture stays until the figure has sent a message, since a page's policy may block the frame.
window.addEventListener("message", ({ source, data }) => {
  const height = heightIn(data);
  if (source !== frame.contentWindow || height === undefined) return;
  frame.style.cssText = `${LOOK};height:${height}px`;
  still.remove();
});
still.after(frame);
