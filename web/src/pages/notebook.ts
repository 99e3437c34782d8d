/**
 * Puts the live figure in place of its still picture, in a notebook's output.
 *
 * This is the body of the picture's `onload` attribute. The figure gets a sandboxed frame, so it
 * shares no style, id or key with the notebook or with another figure.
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
frame.style.cssText = "display:block;width:100%;max-width:60rem;height:0;border:0";

// The picture stays until the figure has spoken, since a page's policy may block the frame.
addEventListener("message", ({ source, data }) => {
  const height = heightIn(data);
  if (source !== frame.contentWindow || height === undefined) return;
  frame.style.height = `${height}px`;
  still.remove();
});
still.after(frame);
